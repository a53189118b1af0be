@param io.shardwatch.app.console.CapacityPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  <section id="outlook" class="document">
    <h1>Capacity</h1>
    @template.report.blocks(page.text().verdict())
  </section>
  <section id="what-if">
    <h2>What if</h2>
    <div class="card questions">
      <form id="add" action="capacity#what-if">
        <label>We add <input name="add-shards" value="${page.typed("add-shards", "add-shards")}" size="3" inputmode="numeric" required> shards</label>
        <button>Show</button>
      </form>
      <form id="remove" action="capacity#what-if">
        <label>We remove <input name="remove-shards" value="${page.typed("remove-shards", "remove-shards")}" size="3" inputmode="numeric" required> shards</label>
        <button>Show</button>
      </form>
      <form id="grows" action="capacity#what-if">
        @template.console.parts.tenant("The tenant", page.typed("tenant", "grows"))
        <label>grows <input name="grows" value="${page.typed("grows", "grows")}" size="3" inputmode="decimal" required> times</label>
        <button>Show</button>
      </form>
      <form id="isolated" action="capacity#what-if">
        @template.console.parts.tenant("The tenant", page.typed("tenant", "own-shards"))
        <label>gets <input name="own-shards" value="${page.typed("own-shards", "own-shards")}" size="3" inputmode="numeric" required> shards to itself</label>
        <button>Show</button>
      </form>
      <form id="arrives" action="capacity#what-if">
        @template.console.parts.tenant("The new tenant", page.typed("tenant", "writes"))
        <label>brings <input name="writes" value="${page.typed("writes", "writes")}" size="6" inputmode="decimal" required> writes/s</label>
        <label>and <input name="bytes" value="${page.typed("bytes", "writes")}" size="6" placeholder="200GB" required> of data</label>
        <button>Show</button>
      </form>
      <datalist id="known-tenants">
        @for(var tenant : page.tenants())
          <option value="${tenant}"></option>
        @endfor
      </datalist>
    </div>
    <div id="answer" class="document" role="status">
      @if(!page.error().isEmpty())
        <p class="marked critical">${page.error()}</p>
      @endif
      @template.report.blocks(page.text().whatIf())
    </div>
  </section>
  <section id="shards" class="document">
    @template.report.blocks(page.text().shards())
  </section>
  <section id="routers" class="document">
    @template.report.blocks(page.text().routers())
  </section>
  <p class="links"><a href="${page.json()}">As JSON</a></p>
`)
