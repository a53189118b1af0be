@param io.shardwatch.app.console.AlertCard alert
@param boolean onItsIncident
<article class="alert">
  <h3>
    @template.console.parts.badge(alert.badge())
    ${alert.title()}
  </h3>
  <p><span class="muted">As of ${alert.at()}:</span> ${alert.summary()} <strong>${alert.expected()}</strong></p>
  <p class="links muted">
    <span><code>${alert.kind()}</code> fired at ${alert.since()}</span>
    @if(!alert.cause().isEmpty())
      <span>cause <code>${alert.cause()}</code></span>
    @endif
    @if(!onItsIncident)
      <a href="${alert.incident()}">Its incident</a>
    @elseif(!alert.collection().isEmpty())
      <a href="${alert.collection()}">Heatmap of ${alert.namespace()}</a>
    @endif
    <a href="runbook#${alert.kind()}">Runbook</a>
  </p>
</article>
