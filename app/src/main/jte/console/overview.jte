@import io.shardwatch.app.console.OverviewPage
@param OverviewPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  !{var open = page.incidents().open();}
  <section id="open">
    <h1 class="marked ${page.headline().tone().style()}">${page.headline().text()}</h1>
    @if(!open.isEmpty())
      @template.console.parts.incidents(open.subList(0, Math.min(open.size(), OverviewPage.MAX_OPEN)))
    @endif
    @if(open.size() > OverviewPage.MAX_OPEN)
      <p><a href="incidents">${open.size() - OverviewPage.MAX_OPEN} more</a></p>
    @endif
  </section>
  @template.console.parts.load("Shards", page.load())
  @template.console.parts.collections(page.collections())
  @if(!page.incidents().past().isEmpty())
    <section id="past">
      <h2>Last to end</h2>
      @template.console.parts.incidents(page.incidents().past())
    </section>
  @endif
`)
