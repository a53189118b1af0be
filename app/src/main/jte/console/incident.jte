@param io.shardwatch.app.console.IncidentPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  !{var lead = page.head().lead();}
  <section id="head">
    <h1>
      @template.console.parts.badge(page.head().badge())
      ${lead.title()}
    </h1>
    <p class="muted">${page.span()} · incident <code>${page.head().id()}</code></p>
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
