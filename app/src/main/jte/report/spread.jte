@import io.shardwatch.app.report.Html
@import io.shardwatch.model.Figures
@param String title
@param io.shardwatch.app.report.KeyPicture.Spread spread
<figure class="spread">
  <svg aria-hidden="true">
    !{int place = 0;}
    @for(var shard : spread.shares().entrySet())
      !{double height = shard.getValue() / spread.scale();}
      <rect class="${spread.standsOut(shard.getValue()) ? "uneven" : "even"}" x="${Html.percent((place++ + 0.12) * spread.even())}" width="${Html.percent(0.76 * spread.even())}"
            y="${Html.percent(1 - height)}" height="${Html.percent(height)}"><title>${shard.getKey()}: ${Figures.percent(shard.getValue())}</title></rect>
    @endfor
    @if(!spread.shares().isEmpty())
      !{String even = Html.percent(1 - spread.even() / spread.scale());}
      <line x2="100%" y1="${even}" y2="${even}"></line>
    @endif
  </svg>
  <figcaption><strong>${title}</strong> ${spread.caption()}</figcaption>
</figure>
