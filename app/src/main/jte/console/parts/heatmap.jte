@import io.shardwatch.app.report.Html
@param io.shardwatch.app.console.HeatmapTable map
<div class="card">
  <table class="heatmap">
    <thead>
      <tr>
        <th scope="col">Key <code>${map.key()}</code></th>
        <th scope="col">
          <span class="unseen">Writes over time</span>
          <span class="axis">
            @for(var time : map.times())
              <span>${time}</span>
            @endfor
          </span>
        </th>
        <th scope="col">Writes</th>
        <th scope="col">Stored</th>
      </tr>
    </thead>
    @for(var shard : map.shards())
      <tbody>
        <tr class="shard">
          <th scope="rowgroup" colspan="2">${shard.shard()}</th>
          <td>${shard.writes().text()}</td>
          <td>${shard.stored().text()}</td>
        </tr>
        @for(var row : shard.rows())
          <tr class="${row.mark() == null ? "band" : "band noted " + row.mark().tone().style()}">
            <th scope="row" title="${row.label()}">
              <code>${row.label()}</code>
              @if(row.mark() != null)
                @template.console.parts.badge(row.mark())
              @endif
            </th>
            <td class="strip">
              <svg aria-hidden="true">
                @for(var cell : row.cells())
                  <rect class="cell level${cell.level()}" x="${Html.percent(cell.from())}" width="${Html.percent(cell.width())}" height="100%"><title>${cell.text()}</title></rect>
                @endfor
              </svg>
            </td>
            <td>@template.console.parts.bar(row.writes())</td>
            <td>@template.console.parts.bar(row.stored(), "before")</td>
          </tr>
        @endfor
      </tbody>
    @endfor
  </table>
  <p id="cell" class="muted" role="status" data-own></p>
  @if(!map.scale().isEmpty())
    <div class="scale">
      <span>Writes/s, up to</span>
      <ol>
        @for(int i = 0; i < map.scale().size(); i++)
          <li class="level${i + 1}">${map.scale().get(i)}</li>
        @endfor
      </ol>
    </div>
  @endif
</div>
