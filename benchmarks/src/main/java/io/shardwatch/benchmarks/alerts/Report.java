package io.shardwatch.benchmarks.alerts;

import static io.shardwatch.benchmarks.alerts.Table.each;
import static io.shardwatch.benchmarks.alerts.Table.percent;

import io.shardwatch.benchmarks.alerts.Case.Group;
import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.rules.Severity;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The figures as Markdown tables. */
record Report(Scores all, PrintWriter out) {

  void printSummary() {
    new Table(out).header("Figure", "Shards", "Runs", "shardwatch", "Threshold", "predict_linear");
    leads("Linear ramps", all.of(Group.LINEAR));
    leads("Exponential ramps", all.of(Group.EXPONENTIAL));
    leads("Other ramps", all.of(Group.OTHER_RAMP));
    dates("linear", all.of(Group.LINEAR));
    dates("exponential", all.of(Group.EXPONENTIAL));
    bySize("Step to `hot_shard`: median, worst", all.of(Group.STEP), runs -> List.of(delays(runs)));
    bySize(
        "Cold start to key alert: median, worst", all.of(Group.KEY), runs -> List.of(delays(runs)));
    bySize(
        "Growing value to `jumbo_forecast`: median, worst",
        all.of(Group.JUMBO),
        runs -> List.of(delays(runs)));
    bySize(
        "Right shard, collection and cause",
        all.withACause(),
        runs -> List.of(percent(runs.share(Outcome::diagnosedRightly))));
    bySize(
        "False warnings a week",
        all.of(Group.QUIET),
        runs ->
            each(
                detector ->
                    String.format(Locale.ROOT, "%.2f", runs.falseWarnings(detector) / runs.weeks())
                        + (detector == Detector.SHARDWATCH
                            ? " (%d in %s weeks)"
                                .formatted(
                                    runs.falseWarnings(detector), Figures.amount(runs.weeks()))
                            : "")));
  }

  void printFalseWarnings() {
    all.of(Group.QUIET)
        .runs()
        .forEach(
            run ->
                run.alerts().stream()
                    .filter(
                        alert ->
                            alert.finding().severity() != Severity.INFO && alert.at() >= run.from())
                    .forEach(
                        alert ->
                            out.println(
                                run.test().name()
                                    + ", "
                                    + run.shards()
                                    + " shards, seed "
                                    + run.seed()
                                    + ", "
                                    + Instant.ofEpochSecond(alert.at())
                                    + ": "
                                    + new FindingText(KeyValues.shown()).of(alert.finding()))));
  }

  void printScenarios() {
    new Table(out).header("Scenario", "Shards", "Runs", "Result", "Right cause");
    all.runs().stream()
        .map(Outcome::test)
        .distinct()
        .forEach(
            test ->
                bySize(
                    test.name(),
                    all.where(run -> run.test().equals(test)),
                    runs ->
                        List.of(
                            switch (test.expect().group()) {
                              case LINEAR, EXPONENTIAL, OTHER_RAMP ->
                                  lead(runs, Detector.SHARDWATCH)
                                      + "; "
                                      + runs.where(run -> run.lead(Detector.SHARDWATCH) < 0.25)
                                          .runs()
                                          .size()
                                      + " under a quarter"
                                      + String.format(
                                          Locale.ROOT,
                                          "; time to go ×%.2f",
                                          runs.quantile(0.5, Outcome::forecastFactor));
                              case STEP, KEY, JUMBO -> delays(runs);
                              case QUIET ->
                                  runs.falseWarnings(Detector.SHARDWATCH)
                                      + " false in "
                                      + Durations.describe(Math.round(runs.weeks() * 7 * 86_400));
                            },
                            test.expect().cause() == null
                                ? ""
                                : percent(runs.share(Outcome::diagnosedRightly)))));
  }

  private void dates(String shape, Scores ramps) {
    bySize(
        "First `expectedAt` on " + shape + " ramps: within a factor of 2; inside its range",
        ramps,
        runs ->
            List.of(
                percent(runs.forecastWithinAFactorOfTwo())
                    + "; "
                    + percent(runs.share(Outcome::crossedInsideRange))));
  }

  private void leads(String title, Scores ramps) {
    bySize(
        title + ": warned in time; median and least lead",
        ramps,
        runs -> each(detector -> lead(runs, detector)));
  }

  private void bySize(String title, Scores scores, Function<Scores, List<String>> cells) {
    List<Integer> sizes = scores.runs().stream().map(Outcome::shards).distinct().sorted().toList();
    for (int shards : sizes) {
      Scores runs = scores.on(shards);
      new Table(out)
          .row(
              Stream.concat(
                  Stream.of(
                      shards == sizes.get(0) ? title : "",
                      Integer.toString(shards),
                      Integer.toString(runs.runs().size())),
                  cells.apply(runs).stream()));
    }
  }

  private static String lead(Scores runs, Detector detector) {
    return percent(runs.recall(detector))
        + "; "
        + percent(runs.lead(0.5, detector))
        + ", "
        + percent(runs.lead(0, detector));
  }

  private static String delays(Scores runs) {
    return DoubleStream.of(0.5, 1)
        .map(quantile -> runs.quantile(quantile, Outcome::delay))
        .mapToObj(
            seconds ->
                Double.isFinite(seconds)
                    ? String.format(Locale.ROOT, "%.1f min", seconds / 60)
                    : "never")
        .collect(Collectors.joining(", "));
  }
}
