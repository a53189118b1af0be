@import io.shardwatch.model.plan.PlanState
@param io.shardwatch.app.console.PlanCard plan
@param String title
<div id="plan-${plan.id()}" class="plan">
  <div class="heading">
    <h3>${title}</h3>
    @if(!plan.steps().isEmpty())
      <ol class="progress" aria-label="Progress">
        <li aria-current="${plan.progress() == PlanState.NOT_STARTED ? "step" : null}">Not started</li>
        <li aria-current="${plan.progress() == PlanState.UNDER_WAY ? "step" : null}">Under way</li>
        @if(plan.progress() == PlanState.STALLED || plan.progress() == PlanState.ABANDONED)
          <li aria-current="step">${plan.progress() == PlanState.STALLED ? "Stalled" : "Given up"}</li>
        @endif
        <li aria-current="${plan.progress() == PlanState.DONE ? "step" : null}">Carried out</li>
      </ol>
    @endif
  </div>
  @if(!plan.blocker().isEmpty())
    <p id="blocker-${plan.id()}" class="notice critical"><strong class="marked">${plan.blocker()}</strong></p>
  @endif
  <div id="effect-${plan.id()}" class="columns">
    <div>
      <p class="lead">${plan.sentences().get(0)}</p>
      <p>${String.join(" ", plan.sentences().subList(1, plan.sentences().size()))}</p>
      @if(!plan.risks().isEmpty())
        <h4>Risks</h4>
        <ul>
          @for(var risk : plan.risks())
            <li>${risk}</li>
          @endfor
        </ul>
      @endif
      @if(!plan.steps().isEmpty())
        <h4>To undo it</h4>
        <p>${plan.undo()}</p>
      @endif
    </div>
    @if(!plan.rows().isEmpty())
      <table class="bars">
        <caption>Each shard's ${plan.metric()}, from all collections${plan.omitted() == 0 ? "" : "; " + plan.omitted() + " more change less"}</caption>
        <tr>
          <th scope="col">Shard</th>
          <th scope="col">Before the plan${plan.beforeAt().isEmpty() ? "" : ", at " + plan.beforeAt()}</th>
          <th scope="col">Predicted</th>
          @if(!plan.nowAt().isEmpty())
            <th scope="col">At ${plan.nowAt()}</th>
          @endif
        </tr>
        @for(var row : plan.rows())
          <tr>
            <th scope="row">${row.shard()}</th>
            <td>@template.console.parts.bar(row.before(), "before")</td>
            <td>@template.console.parts.bar(row.predicted(), "predicted")</td>
            @if(!plan.nowAt().isEmpty())
              <td>@template.console.parts.bar(row.now())</td>
            @endif
          </tr>
        @endfor
      </table>
    @endif
  </div>
  @if(!plan.steps().isEmpty())
    <details id="steps-${plan.id()}">
      <summary>${io.shardwatch.model.Figures.plural(plan.steps().size(), "step")}</summary>
      <ol>
        @for(var step : plan.steps())
          <li>${step}</li>
        @endfor
      </ol>
    </details>
  @endif
  @if(!plan.review().isEmpty())
    <p><a href="${plan.review()}">The review</a> has its duration, its effect on queries, and the checks of disk space and oplog.</p>
  @endif
  @if(!plan.script().isEmpty() && plan.isDue())
    <div id="script-${plan.id()}">
      @template.report.script(plan.script())
      <p class="links"><a download href="${plan.file()}">Download the script, for mongosh --file</a></p>
    </div>
  @elseif(!plan.script().isEmpty())
    <details id="earlier-script-${plan.id()}">
      <summary>${plan.isPast() ? "The script as it was, for undoing it" : "The script, for going on or undoing it"}</summary>
      @template.report.script(plan.script())
    </details>
  @endif
  @if(plan.canBeGivenUp())
    <form id="abandon-${plan.id()}" action="abandon-plan" method="post">
      <input type="hidden" name="ns" value="${plan.namespace()}">
      <input type="hidden" name="id" value="${plan.id()}">
      <button>Give this plan up</button>
      <span class="muted">That stops no script and undoes nothing. The next plan starts from where the cluster is.</span>
    </form>
  @endif
</div>
