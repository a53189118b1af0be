package io.shardwatch.benchmarks.alerts;

import static io.shardwatch.benchmarks.alerts.Table.each;
import static io.shardwatch.benchmarks.alerts.Table.percent;

import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The figures on real rates. */
record RateReport(RateScores all, Table table) {
  void printSummary() {
    table.header("On real rates", "Series", "shardwatch", "Threshold", "predict_linear");
    byPart(
        "False warnings a cluster-week", part -> each(detector -> falseWarnings(part, detector)));
    byPart(
        "Ramps: median lead; warned with a tenth to go",
        part -> each(detector -> leads(part, detector)));
    byPart(
        "The same, without a capacity",
        part ->
            each(detector -> leads(part.where(cluster -> cluster.capacity() == null), detector)));
    byPart(
        "Most firings for one shard in 24 hours",
        part -> each(detector -> Long.toString(part.mostFirings(detector))));
    byPart("Spells of ten hot minutes covered", part -> List.of(covered(part)));
    byPart(
        "Forecasts that stay `info`, a cluster-week",
        part -> List.of(decimal((double) part.sum(RateRun::infoForecasts) / part.weeks())));
  }

  void printClusters() {
    table.header(
        "Cluster", "Series", "False warnings a week", "Ramps", "Most firings", "Spells covered");
    for (RateRun run : all.runs()) {
      RateScores one = all.where(cluster -> cluster.name().equals(run.cluster().name()));
      table.row(
          Stream.of(
              run.cluster().name(),
              nameOf(run.cluster().part()),
              falseWarnings(one, Detector.SHARDWATCH),
              leads(one, Detector.SHARDWATCH),
              Long.toString(one.mostFirings(Detector.SHARDWATCH)),
              covered(one)));
    }
  }

  void printFalseWarnings() {
    for (RateRun run : all.runs()) {
      for (Alert alert : run.falseForecasts()) {
        table
            .out()
            .println(
                run.cluster().name()
                    + ", "
                    + Instant.ofEpochSecond(alert.at())
                    + ": "
                    + new FindingText(KeyValues.shown()).of(alert.finding()));
      }
    }
  }

  private void byPart(String title, Function<RateScores, List<String>> cells) {
    for (RateCluster.Part part : RateCluster.Part.values()) {
      RateScores scores = all.where(cluster -> cluster.part() == part);
      if (!scores.runs().isEmpty()) {
        table.row(
            Stream.concat(
                Stream.of(part == RateCluster.Part.TUNED_ON ? title : "", nameOf(part)),
                cells.apply(scores).stream()));
      }
    }
  }

  private static String nameOf(RateCluster.Part part) {
    return Labels.of(part).replace('_', ' ');
  }

  private static String falseWarnings(RateScores scores, Detector detector) {
    return decimal(scores.falseWarningsAWeek(detector))
        + (detector == Detector.SHARDWATCH
            ? String.format(
                Locale.ROOT,
                " (%d in %.1f weeks)",
                scores.sum(run -> run.falseWarnings(detector)),
                scores.weeks())
            : "");
  }

  private static String leads(RateScores scores, Detector detector) {
    return scores.ramps().isEmpty()
        ? ""
        : percent(scores.medianLead(detector))
            + "; "
            + percent(scores.warnedWithATenthToGo(detector))
            + (detector == Detector.SHARDWATCH ? " of " + scores.ramps().size() : "");
  }

  private static String covered(RateScores scores) {
    return scores.sum(RateRun::coveredSpells) + " of " + scores.sum(run -> run.spells().size());
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }
}
