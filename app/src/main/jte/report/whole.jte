@param io.shardwatch.app.report.Report report
<div class="document">
  @template.report.blocks(report.verdict())
</div>
@template.report.keys(report.keys())
<div class="document">
  @template.report.blocks(report.details())
</div>
