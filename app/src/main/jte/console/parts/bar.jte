@import io.shardwatch.app.report.Html
@param io.shardwatch.app.console.Bar bar
@param String kind = "load"
<span class="bar ${kind}"><span>${bar.text()}</span><svg aria-hidden="true"><rect width="${Html.percent(bar.share())}" height="100%" rx="2"></rect></svg></span>
