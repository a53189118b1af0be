@param io.shardwatch.app.console.ReviewPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  <h1>Review of ${page.namespace()}</h1>
  <p class="notice plain">
    <strong>${page.occasion()}.</strong> This page does not change, so its address can be sent to others.
    Before you run its script, see <a href="${page.collection()}">how the collection stands now</a>.
  </p>
  @template.console.parts.downloads(page.download())
  @template.report.whole(page.review())
`)
