@param java.util.List<io.shardwatch.app.console.IncidentRow> rows
<ul class="incidents">
  @for(var row : rows)
    <li id="row-${row.id()}" class="${row.badge().tone().style()}">
      @template.console.parts.badge(row.badge())
      <div>
        <p class="title">
          <a href="${row.lead().incident()}">${row.lead().title()}</a>
          <span class="muted">${row.when()}</span>
          @if(!row.plan().isEmpty())
            <span class="tag">${row.plan()}</span>
          @endif
        </p>
        <p><span class="muted">As of ${row.lead().at()}:</span> ${row.lead().summary()}</p>
        @if(!row.others().isEmpty())
          <p class="muted">With: ${String.join("; ", row.others())}</p>
        @endif
      </div>
    </li>
  @endfor
</ul>
