@param io.shardwatch.app.console.CollectionPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  <section id="head">
    <h1>${page.namespace()}</h1>
    <p class="links">
      <span>${page.facts()}</span>
      @if(!page.firing().isEmpty())
        <a href="#firing">Alerts and plan</a>
      @endif
      <a href="#review">Review</a>
    </p>
    <p class="callout">${page.verdict()}</p>
  </section>
  <section id="heatmap">
    <h2>Writes and stored bytes by key range</h2>
    @if(page.heatmap() == null)
      <p>No write to it has been sampled, and its sizes are not known.</p>
    @else
      @template.console.parts.heatmap(page.heatmap())
      <p class="muted">
        From a sample, up to ${page.studied()}. Ranges are under the shards that hold them now. A blank is a time with no sampled write.
        ${page.heatmap().hashed() ? "A hash is given as its place among all hashes." : ""}
      </p>
    @endif
  </section>
  @if(!page.firing().isEmpty())
    <section id="firing">
      <h2>Alerts and plan</h2>
      @template.console.parts.firing(page.firing(), false)
    </section>
  @endif
  @template.console.parts.load("Its load by shard", page.load())
  @if(!page.topValues().isEmpty())
    <details id="top-values">
      <summary>The most written values of the last minutes</summary>
      <table class="card bars">
        <tr><th scope="col">Value</th><th scope="col">Share</th><th scope="col">At most</th><th scope="col">Shard</th></tr>
        @for(var value : page.topValues())
          <tr>
            <th scope="row"><code>${value.value()}</code></th>
            <td>@template.console.parts.bar(value.share())</td>
            <td>${value.atMost()}</td>
            <td>${value.shard()}</td>
          </tr>
        @endfor
      </table>
    </details>
  @endif
  <section id="review">
    <div class="heading">
      <h2>Resharding review</h2>
      <form action="save-review" method="post">
        <input type="hidden" name="ns" value="${page.namespace()}">
        <input type="hidden" name="key" value="${page.triedKey()}">
        <button id="save">Save it, for a link to send</button>
      </form>
    </div>
    <p class="muted">As of ${page.studied()}. It follows the writes and the known queries, so its verdict can change.</p>
    <div class="document">
      @template.report.blocks(page.review().verdict())
    </div>
    <form id="try" class="try" action="collection#try" data-in-place>
      @template.console.parts.kept(page.page(), java.util.List.of("ns", "metric", "range"))
      <label for="key">Try another key</label>
      <input id="key" name="key" value="${page.page().get("key")}" placeholder="{tenantId: 1, _id: &quot;hashed&quot;}" autocomplete="off" autocapitalize="off" spellcheck="false"
             aria-describedby="key-error" aria-invalid="${page.keyError().isEmpty() ? null : "true"}">
      <button>Try it</button>
      <p id="key-error" role="status">
        @if(!page.keyError().isEmpty())
          <span class="marked critical">${page.keyError()}</span>
        @endif
      </p>
      <p id="tried" role="status">
        @if(!page.triedResult().isEmpty())
          <span class="tag">Yours</span> ${page.triedResult()}
        @endif
      </p>
    </form>
    @template.report.keys(page.review().keys())
    <details id="whole-review" class="document">
      <summary>The change plan, the figures, the queries and the checks</summary>
      @template.report.blocks(page.review().details())
    </details>
    @template.console.parts.downloads(page.download())
  </section>
  @if(!page.saved().isEmpty())
    <section id="saved">
      <h2>Saved reviews</h2>
      @template.console.parts.saved(page.saved())
    </section>
  @endif
  @if(!page.past().isEmpty())
    <section id="past">
      <h2>Past incidents</h2>
      @template.console.parts.incidents(page.past())
    </section>
  @endif
`)
