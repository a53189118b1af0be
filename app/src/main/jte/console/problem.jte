@param io.shardwatch.app.console.ProblemPage page
@template.console.parts.layout(frame = page.frame(), content = @`
  <section id="problem">
    <h1>${page.frame().title()}</h1>
    <p class="lead">${page.reason()} ${page.frame().live() ? "This page tries again by itself." : ""}</p>
    @if(!page.similar().isEmpty())
      <p class="links">
        <span>Did you mean</span>
        @for(var collection : page.similar().entrySet())
          <a href="${collection.getValue()}">${collection.getKey()}</a>
        @endfor
      </p>
    @endif
    <p><a href="${page.frame().root()}">Back to the overview</a></p>
  </section>
`)
