@import io.shardwatch.model.Figures
@param String script
<div class="script">
  <div>
    <span>For mongosh, ${Figures.plural(script.lines().count(), "line")}</span>
    <span class="copied" role="status" data-own></span>
    <button type="button" class="copy">Copy</button>
  </div>
  <pre tabindex="0"><code>${script}</code></pre>
</div>
