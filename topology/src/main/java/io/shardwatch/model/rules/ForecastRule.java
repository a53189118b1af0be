package io.shardwatch.model.rules;

import io.shardwatch.model.Durations;
import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.Expectation;
import io.shardwatch.model.alert.Severity;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.forecast.Forecast;
import io.shardwatch.model.forecast.Forecaster;
import io.shardwatch.model.forecast.Line;
import io.shardwatch.model.forecast.LoadHistory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A shard's trend will take it to its skew line or to its capacity. */
public record ForecastRule(
    RuleSettings settings,
    ClusterLoad cluster,
    Map<String, LoadHistory> histories,
    Diagnosis.Source diagnoses,
    long now) {

  /**
   * @param filling whether the shard is new
   * @param hot whether {@code hot_shard} is firing for it, which leaves only its capacity to
   *     forecast
   */
  public Verdict judge(ShardLoad load, boolean filling, boolean hot, double limitScale) {
    ShardLimits limits = settings.shards();
    Double capacity = limits.capacityOf(load.shard());
    List<Line> lines = new ArrayList<>();
    if (!load.peers().isEmpty() && !hot) {
      lines.add(new Line.Skew(limits.hotRatio(), limits.minRate()));
    }
    if (capacity != null && !(hot && load.rate() > capacity * settings.debounce().clearRatio())) {
      lines.add(new Line.Capacity(capacity));
    }
    LoadHistory history = histories.getOrDefault(load.shard(), LoadHistory.EMPTY);
    List<LoadHistory> peers =
        load.peers().stream().map(peer -> histories.getOrDefault(peer, LoadHistory.EMPTY)).toList();
    return lines.stream()
        // A line that is already crossed is news for hot_shard, unless this alert foretold it.
        .filter(line -> limitScale < 1 || load.rate() < line.rateBeside(load.peerRate()))
        .flatMap(
            line ->
                new Forecaster(settings.forecast(), history, peers, line, filling, limitScale)
                    .forecast(now).stream())
        .min(Comparator.comparingLong(forecast -> forecast.expectation().at()))
        .flatMap(forecast -> holds(load, forecast))
        .orElse(Verdict.Not.CLEAR);
  }

  private Optional<Verdict> holds(ShardLoad load, Forecast forecast) {
    double lineRate = forecast.line().rateBeside(load.peerRate());
    double rise = (forecast.pressure() - forecast.fromPressure()) * lineRate;
    Expectation expected = forecast.expectation();
    String line =
        forecast.line() instanceof Line.Capacity
            ? "its capacity"
            : "the hot line of " + Figures.rate(lineRate);
    String symptom =
        "%s. It has been rising for %s and will reach %s in about %s (%s to %s)"
            .formatted(
                load.describe(settings.shards()),
                Durations.describe(forecast.trendSeconds()),
                line,
                Durations.describe(expected.at() - now),
                Durations.describe(expected.earliest() - now),
                Durations.describe(expected.latest() - now));
    Map<String, Double> figures = new TreeMap<>(load.figures(settings.shards()));
    figures.put("limit", lineRate);
    figures.put("trendSeconds", (double) forecast.trendSeconds());
    return Diagnosis.Excess.largest(load, cluster, load.rate() - load.peerRate() >= rise / 2)
        .map(
            excess ->
                diagnoses.of(
                    new Diagnosis.Excess(
                        excess.shard(), excess.namespace(), Math.min(rise, excess.rate()), true)))
        .map(
            diagnosis ->
                new Verdict.Holds(
                    diagnosis.toFinding(
                        Severity.WARNING, load.shard(), symptom, figures, expected)));
  }
}
