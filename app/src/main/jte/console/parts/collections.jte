@import io.shardwatch.model.Figures
@param io.shardwatch.app.console.CollectionTable table
<section id="collections">
  <div class="heading">
    <h2>Collections</h2>
    <form action="./" role="search" data-in-place data-as-typed>
      @template.console.parts.kept(table.page(), java.util.List.of("metric", "range", "sort", "reverse"))
      <input id="search" type="search" name="q" value="${table.page().get("q")}" placeholder="Search by name" aria-label="Search collections by name" autocomplete="off">
    </form>
  </div>
  <div class="card scrolls" tabindex="0" role="group" aria-label="Collections">
    <table class="collections">
      <thead>
        <tr>
          @for(var header : table.headers())
            <th scope="col" aria-sort="${header.order()}"><a id="sort-${header.id()}" href="${header.href()}" data-in-place>${header.text()}</a></th>
          @endfor
          <th scope="col">Key</th>
        </tr>
      </thead>
      <tbody>
        @for(var row : table.rows())
          <tr id="collection-${row.namespace()}">
            <th scope="row"><a href="${row.href()}">${row.namespace()}</a></th>
            <td>
              @for(var alert : row.alerts())
                @template.console.parts.badge(alert)
              @endfor
            </td>
            @for(var figure : row.figures())
              <td>${figure}</td>
            @endfor
            <td><code>${row.key()}</code></td>
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
  <p class="links">
    <span id="matches" class="muted">
      @if(table.rows().isEmpty())
        ${table.page().get("q").isBlank() ? "No collection has had any load yet." : "No collection has that in its name."}
      @else
        ${Figures.count(table.first())} to ${Figures.count(table.first() + table.rows().size() - 1)} of ${Figures.count(table.matches())}. The shares are of each one's writes, and a dash is not known.
      @endif
    </span>
    @if(!table.previous().isEmpty())
      <a id="previous" href="${table.previous()}" data-in-place>Previous</a>
    @endif
    @if(!table.next().isEmpty())
      <a id="next" href="${table.next()}" data-in-place>Next</a>
    @endif
  </p>
</section>
