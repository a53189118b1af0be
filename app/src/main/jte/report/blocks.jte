@import io.shardwatch.app.report.Block
@param io.shardwatch.app.report.Document document
@for(Block block : document.blocks())
  @if(block instanceof Block.Heading heading && heading.level() <= 2)
    <h2>${heading.text()}</h2>
  @elseif(block instanceof Block.Heading heading)
    <h3>${heading.text()}</h3>
  @elseif(block instanceof Block.Paragraph paragraph)
    <p>${paragraph.text()}</p>
  @elseif(block instanceof Block.Callout callout)
    <p class="callout">${callout.text()}</p>
  @elseif(block instanceof Block.Warning warning)
    <p class="callout critical"><strong class="marked">${warning.text()}</strong></p>
  @elseif(block instanceof Block.Items list)
    <ul>
      @for(var item : list.items())
        <li>${item}</li>
      @endfor
    </ul>
  @elseif(block instanceof Block.Table table)
    <div class="card scrolls" tabindex="0" role="group" aria-label="${String.join(", ", table.header())}">
      <table>
        <tr>
          @for(var name : table.header())
            <th scope="col">${name}</th>
          @endfor
        </tr>
        @for(var row : table.rows())
          <tr>
            @for(var cell : row)
              <td>${cell}</td>
            @endfor
          </tr>
        @endfor
      </table>
    </div>
  @elseif(block instanceof Block.Code code)
    @template.report.script(String.join("\n", code.lines()))
  @endif
@endfor
