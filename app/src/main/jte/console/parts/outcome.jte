@param io.shardwatch.app.console.OutcomeCard outcome
@if(!outcome.figures().isEmpty())
  <table class="bars outcome">
    <caption>${outcome.caption()}</caption>
    @for(var figure : outcome.figures().entrySet())
      <tr>
        <th scope="row">${figure.getKey()}</th>
        <td>@template.console.parts.bar(figure.getValue(), figure.getKey().toLowerCase(java.util.Locale.ROOT))</td>
      </tr>
    @endfor
  </table>
@endif
<p class="lead">${outcome.text()}</p>
