@param String label
@param java.util.List<io.shardwatch.app.console.Choice> choices
@if(!choices.isEmpty())
  <nav class="choices" aria-label="${label}">
    @for(var choice : choices)
      <a href="${choice.href()}" aria-current="${choice.chosen() ? "true" : null}" data-in-place>
        @if(choice.tone() != null)
          <span class="marked ${choice.tone().style()}" role="img" aria-label="Has an alert:"></span>
        @endif
        ${choice.text()}
      </a>
    @endfor
  </nav>
@endif
