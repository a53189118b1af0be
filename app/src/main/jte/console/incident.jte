@param io.shardwatch.app.console.IncidentPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  !{var lead = page.head().lead();}
  <section id="head">
    <h1>
      @template.console.parts.badge(page.head().badge())
      ${lead.title()}
    </h1>
    <p class="muted">${page.span()} · incident <code>${page.head().id()}</code> · <a download href="api/incident?id=${page.head().id()}">Download for a post-mortem</a></p>
    <p class="lead"><span class="muted">As of ${lead.at()}:</span> ${lead.summary()}</p>
  </section>
  @if(lead.outcome() != null)
    <section id="outcome">
      <h2>Outcome</h2>
      <div class="card columns">
        @template.console.parts.outcome(lead.outcome())
      </div>
    </section>
  @endif
  @template.console.parts.load("Load", page.load())
  @if(!page.firing().isEmpty())
    <section id="firing">
      <h2>Alerts and plan</h2>
      @template.console.parts.firing(page.firing(), true)
    </section>
  @endif
  @if(page.pastPlan() != null)
    <section id="past-plan">
      <h2>Plan</h2>
      <div class="card group">
        @template.console.parts.plan(page.pastPlan(), "As it stood at the end")
      </div>
    </section>
  @endif
  @for(var scope : page.muted().entrySet())
    <section id="mute" class="card questions">
      <form action="mute" method="post">
        <input type="hidden" name="${scope.getKey()}" value="${scope.getValue()}">
        <label>Mute the alerts of <code>${scope.getValue()}</code> for <input name="for" value="2h" size="4" required></label>
        <label>because <input name="reason" size="24" maxlength="500" required></label>
        <button>Mute</button>
      </form>
    </section>
  @endfor
  <section id="timeline">
    <h2>Timeline</h2>
    <ol class="card timeline">
      @for(var entry : page.timeline().entries())
        <li>
          <span class="muted">${entry.at()}</span>
          @template.console.parts.badge(entry.badge())
          <span>${entry.text()}</span>
        </li>
      @endfor
    </ol>
    @if(page.timeline().omitted() > 0)
      <p class="muted">${page.timeline().omitted()} changes from the middle are no longer kept.</p>
    @endif
  </section>
  @if(!page.ended().isEmpty())
    <section id="ended">
      <h2>Resolved alerts</h2>
      <div class="card group">
        @for(var alert : page.ended())
          @template.console.parts.alert(alert, true)
        @endfor
      </div>
    </section>
  @endif
  @if(!page.reviews().isEmpty())
    <section id="saved">
      <h2>Reviews saved at the time</h2>
      @template.console.parts.saved(page.reviews())
    </section>
  @endif
`)
