package io.shardwatch.benchmarks.alerts;

import static io.shardwatch.benchmarks.alerts.Table.percent;

import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.alert.Alert;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The figures on real rates.
 *
 * @param columns by their titles
 */
record RateReport(Map<String, RateScores> columns, Table table) {
  void printSummary() {
    table.header(
        Stream.concat(Stream.of("On real rates"), columns.keySet().stream())
            .toArray(String[]::new));
    row(
        "False warnings a cluster-week",
        its -> decimal(its.falseWarnings() / its.weeks()) + " (" + its.falseWarnings() + ')');
    row(
        "Mean lead; the rule's",
        its ->
            percent(its.mean(RateScores.RampRun::lead))
                + "; "
                + percent(its.mean(RateScores.RampRun::ruleLead)));
    row("Median lead; ramps", its -> percent(its.medianLead()) + "; " + its.ramps().size());
    row(
        "Ramps warned with a tenth to go",
        its -> percent(its.mean(ramp -> ramp.lead() >= 0.1 ? 1 : 0)));
    row(
        "Real spells foreseen; by the rule; of",
        its ->
            its.foreseen()
                + "; "
                + its.ruleForeseen()
                + "; "
                + its.sum(run -> run.heat().freshSpells().count()));
    row(
        "First `expectedAt` within a factor of 2: linear; exponential",
        its ->
            DoubleStream.of(its.datedWithinAFactorOfTwo(false), its.datedWithinAFactorOfTwo(true))
                .filter(Double::isFinite)
                .mapToObj(Table::percent)
                .collect(Collectors.joining("; ")));
    row("Forecasts fired in a ramp", its -> decimal(its.mean(RateScores.RampRun::firings)));
    row("Unfulfilled warnings a cluster-week", its -> decimal(its.unfulfilledAWeek()));
    row(
        "Forecasts that stay `info`, a cluster-week",
        its -> decimal(its.sum(RateRun::infoForecasts) / its.weeks()));
    row("Most firings for one shard in 24 hours", its -> Long.toString(its.mostFirings()));
    row(
        "Spells covered by `hot_shard`",
        its ->
            its.sum(RateRun::coveredSpells)
                + " of "
                + its.sum(run -> run.heat().spellStarts().count()));
  }

  void printFalseWarnings() {
    for (RateRun run : columns.values().stream().flatMap(its -> its.runs().stream()).toList()) {
      for (Alert alert : run.unfulfilledForecasts()) {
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

  private void row(String title, Function<RateScores, String> cell) {
    table.row(Stream.concat(Stream.of(title), columns.values().stream().map(cell)));
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }
}
