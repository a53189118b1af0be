@param io.shardwatch.app.console.RunbookPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  <div class="document runbook">$unsafe{page.html()}</div>
`)
