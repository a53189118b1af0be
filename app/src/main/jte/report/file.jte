@import io.shardwatch.app.report.Html
@param io.shardwatch.app.report.Report report
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${report.title()} · shardwatch</title>
  <link rel="icon" href="data:,">
  <style>$unsafe{Html.style()}</style>
</head>
<body>
  <main>
    <h1>${report.title()}</h1>
    @template.report.whole(report)
  </main>
</body>
</html>
