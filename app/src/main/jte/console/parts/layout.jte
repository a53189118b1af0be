@import gg.jte.Content
@import io.shardwatch.app.console.Frame
@import io.shardwatch.app.console.Frame.Section
@import io.shardwatch.model.Durations
@param Frame frame
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${frame.title()} · ${frame.cluster()} · shardwatch</title>
  <link rel="icon" href="${frame.root()}assets/icon.svg">
  <link rel="stylesheet" href="${frame.root()}assets/uplot/dist/uPlot.min.css">
  @for(String name : java.util.List.of("base", "frame", "incidents", "charts", "collections"))
    <link rel="stylesheet" href="${frame.root()}assets/${name}.css">
  @endfor
  <script defer src="${frame.root()}assets/uplot/dist/uPlot.iife.min.js"></script>
  <script type="module" src="${frame.root()}assets/console.js"></script>
</head>
<body>
  !{var freshness = frame.freshness();}
  <div id="page" data-live="${String.valueOf(frame.live())}" data-stale="${String.valueOf(freshness != null && freshness.stale())}">
    <header class="top">
      <a class="skip" href="#main">Skip to the content</a>
      <a class="brand" href="${frame.root()}"><img src="${frame.root()}assets/icon.svg" alt="" width="22" height="22">shardwatch <span>${frame.cluster()}</span></a>
      <nav aria-label="Pages">
        <a href="${frame.root()}" aria-current="${frame.section() == Section.OVERVIEW ? "page" : null}">Overview</a>
        <a href="${frame.root()}incidents" aria-current="${frame.section() == Section.INCIDENTS ? "page" : null}">Incidents</a>
        <a href="${frame.root()}tenants" aria-current="${frame.section() == Section.TENANTS ? "page" : null}">Tenants</a>
        <a href="${frame.root()}capacity" aria-current="${frame.section() == Section.CAPACITY ? "page" : null}">Capacity</a>
        <a href="${frame.root()}runbook" aria-current="${frame.section() == Section.RUNBOOK ? "page" : null}">Runbook</a>
      </nav>
      @if(freshness != null)
        <p id="freshness" data-at="${freshness.at()}" data-age="${freshness.ageSeconds()}">
          Data as of ${freshness.at()}, <span id="age">${Durations.describe(freshness.ageSeconds())}</span> ago
        </p>
      @endif
    </header>
    <main id="main">
      <div id="notices" role="status">
        <div id="unreachable" class="notice critical" data-own hidden></div>
        @for(var notice : frame.notices())
          <div class="notice ${notice.tone().style()}">
            <strong class="marked">${notice.title()}.</strong> ${notice.text()}
            @if(!notice.runbook().isEmpty())
              <a href="runbook#${notice.runbook()}">What to do</a>
            @endif
          </div>
        @endfor
      </div>
      ${content}
    </main>
    <footer>
      All times are in UTC.
      <a href="${frame.root()}api/alerts">Alerts as JSON</a>
      <a href="${frame.root()}metrics">Metrics</a>
    </footer>
  </div>
</body>
</html>
