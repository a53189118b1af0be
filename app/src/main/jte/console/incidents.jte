@param io.shardwatch.app.console.IncidentsPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  <h1>Incidents</h1>
  <section id="open">
    <h2>Open</h2>
    @if(page.incidents().open().isEmpty())
      <p>None, as of the time above.</p>
    @else
      @template.console.parts.incidents(page.incidents().open())
    @endif
  </section>
  @if(!page.mutes().isEmpty())
    <section id="mutes">
      <h2>Mutes</h2>
      <div class="card questions">
        @for(var mute : page.mutes())
          <form id="mute-${mute.id()}" action="mute" method="post">
            <span>${new io.shardwatch.explain.MuteText(mute).sentence()}</span>
            <button name="end" value="${mute.id()}">End it</button>
          </form>
        @endfor
      </div>
    </section>
  @endif
  <section id="past">
    <h2>Past</h2>
    @if(page.incidents().past().isEmpty())
      <p>None has ended yet.</p>
    @else
      @template.console.parts.incidents(page.incidents().past())
    @endif
  </section>
`)
