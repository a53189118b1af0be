@param io.shardwatch.app.console.Address review
<p class="links">
  <span class="muted">Download as</span>
  <a download href="${review.with("format", "html").href()}">one HTML file</a>
  <a download href="${review.with("format", "markdown").href()}">Markdown</a>
  <a download="review.json" href="${review.with("format", "json").href()}">JSON</a>
</p>
