@param io.shardwatch.app.console.Address page
@param java.util.List<String> names
<%-- A form replaces the whole query, so it carries the parameters that should stay. --%>
<span id="kept" hidden>
  @for(var name : names)
    @if(!page.get(name).isEmpty())
      <input type="hidden" name="${name}" value="${page.get(name)}">
    @endif
  @endfor
</span>
