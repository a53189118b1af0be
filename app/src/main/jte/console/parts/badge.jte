@param io.shardwatch.app.console.Badge badge
<span class="badge marked ${badge.tone().style()}">${badge.text()}</span>
