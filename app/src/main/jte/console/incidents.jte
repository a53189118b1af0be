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
  <section id="past">
    <h2>Past</h2>
    @if(page.incidents().past().isEmpty())
      <p>None has ended yet.</p>
    @else
      @template.console.parts.incidents(page.incidents().past())
    @endif
  </section>
`)
