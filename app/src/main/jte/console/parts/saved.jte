@param java.util.List<io.shardwatch.app.console.SavedLink> links
<ul class="saved">
  @for(var link : links)
    <li><a href="${link.href()}">${link.text()}</a> <span>${link.verdict()}</span></li>
  @endfor
</ul>
