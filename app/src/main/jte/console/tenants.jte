@param io.shardwatch.app.console.TenantsPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  <h1>Tenants</h1>
  <p class="muted">A tenant is a value of the first field of a shard key, in all the collections whose key starts with that field.</p>
  @if(page.rows().isEmpty())
    <p>No such value has had 10 writes in a minute yet.</p>
  @else
    <div class="card scrolls" tabindex="0" role="group" aria-label="Tenants">
      <table id="tenants">
        <thead>
          <tr>
            <th scope="col">Tenant</th>
            <th scope="col">Writes/s</th>
            <th scope="col">Last day</th>
            <th scope="col">Growth in an hour</th>
            <th scope="col">In a day</th>
            <th scope="col">In a week</th>
            <th scope="col">Stored</th>
            <th scope="col">Shards</th>
            <th scope="col">Collections</th>
          </tr>
        </thead>
        <tbody>
          @for(var row : page.rows())
            <tr id="tenant-${row.id()}">
              <th scope="row"><code>${row.name()}</code></th>
              <td>@template.console.parts.bar(row.writes())</td>
              <td><svg class="spark" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true"><path d="${row.history()}" vector-effect="non-scaling-stroke"></path></svg></td>
              @for(var growth : row.growth())
                <td>${growth}</td>
              @endfor
              <td>${row.stored()}</td>
              <td>${row.shards()}</td>
              <td>${row.collections()}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    <p class="links">
      <span class="muted">Writes and their shares are of the last minute. A dash is not known.</span>
      <a href="api/tenants">As JSON</a>
    </p>
  @endif
`)
