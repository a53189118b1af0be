@import io.shardwatch.app.report.Html
@import io.shardwatch.model.Figures
@param java.util.List<io.shardwatch.app.report.KeyPicture> keys
<div id="keys">
  @if(!keys.isEmpty())
    <ul class="keys">
      @for(var key : keys)
        <li class="${key.recommended() ? "card recommended" : "card"}">
          <p>
            <code><strong>${key.key()}</strong></code>
            @if(key.current())
              <span class="tag">Current</span>
            @endif
            @if(key.yours())
              <span class="tag">Yours</span>
            @endif
            @if(key.recommended())
              <span class="badge marked good">Recommended</span>
            @endif
          </p>
          <div class="spreads">
            @template.report.spread("Writes", key.writes())
            @template.report.spread("Bytes", key.bytes())
          </div>
          @if(!key.queries().isEmpty())
            !{double one = key.queries().get(0);}
            <figure class="reach">
              <svg aria-hidden="true"><rect width="${Html.percent(one)}" height="100%"></rect></svg>
              <figcaption><strong>Queries</strong> ${Figures.percent(one)} go to one shard, and ${Figures.percent(key.queries().get(2))} to all</figcaption>
            </figure>
          @endif
          <p class="muted">${key.values()}.</p>
          @if(!key.faults().isEmpty())
            <p class="marked warning">Would raise ${String.join(", ", key.faults())}.</p>
          @endif
          <p class="${key.blocked() ? "marked critical" : "muted"}">${key.blocked() ? "Blocked. " : ""}${key.tradeOff()}</p>
        </li>
      @endfor
    </ul>
    <p class="muted">Each column is a shard's share of the latest writes, or of the bytes that they add. The dashed line is an even share.</p>
  @endif
</div>
