@import io.shardwatch.explain.PlanText
@param java.util.List<io.shardwatch.app.console.AlertGroup> groups
@param boolean onItsIncident
@for(var group : groups)
  <div id="group-${group.plan() == null ? "waiting" : group.plan().id()}" class="card group">
    <div>
      @for(var alert : group.alerts())
        @template.console.parts.alert(alert, onItsIncident)
      @endfor
    </div>
    @if(group.plan() == null)
      <p class="plan">${PlanText.PENDING}</p>
    @else
      @template.console.parts.plan(plan = group.plan(), title = group.alerts().size() == 1 ? "What to do" : "What to do about these " + group.alerts().size() + " alerts")
    @endif
  </div>
@endfor
