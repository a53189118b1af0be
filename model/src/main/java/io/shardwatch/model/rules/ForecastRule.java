package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.rules.forecast.Forecaster;
import io.shardwatch.model.rules.forecast.Line;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.LongViews;
import io.shardwatch.model.rules.forecast.Pressure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A shard's trend will take it to its skew line or to its capacity. */
public record ForecastRule(
    RuleSettings settings, Map<String, LoadHistory> histories, LongViews views, long now) {
  /** More would say little more of the usual wander. */
  private static final int MAX_PEERS = 8;

  /**
   * @param filling whether the shard is new
   * @param hot whether {@code hot_shard} is firing for it, which leaves only its capacity to
   *     forecast
   */
  public Verdict judge(ShardLoad load, boolean filling, boolean hot, Strictness strictness) {

    return linesOf(load, hot).stream()
        // A line that is already crossed is news for hot_shard, unless this alert foretold it.
        .filter(
            line -> strictness.alreadyFiring() || load.rate() < line.rateBeside(load.usualRate()))
        .map(
            line ->
                new Forecaster(
                        settings.forecast(),
                        pressureOf(load.shard(), line),
                        () ->
                            load.peers().stream()
                                .limit(MAX_PEERS)
                                .map(peer -> pressureOf(peer, line))
                                .toList(),
                        filling,
                        strictness)
                    .outlook(now))
        .filter(Forecast.class::isInstance)
        .map(Forecast.class::cast)
        .min(Forecast.FIRST)
        .map(forecast -> holds(load, forecast))
        .orElse(Verdict.Not.CLEAR);
  }

  private List<Line> linesOf(ShardLoad load, boolean hot) {
    ShardLimits limits = settings.shards();
    Double capacity = limits.capacityOf(load.shard());
    List<Line> lines = new ArrayList<>();
    if (!load.peers().isEmpty() && !hot) {
      lines.add(new Line.Skew(limits.hotRatio(), limits.minRate()));
    }
    if (capacity != null && !(hot && load.rate() > capacity * settings.debounce().clearRatio())) {
      lines.add(new Line.Capacity(capacity));
    }
    return lines;
  }

  private Verdict holds(ShardLoad load, Forecast forecast) {
    double lineRate = forecast.line().rateBeside(load.usualRate());
    return new Verdict.Holds(
        forecast.sure() ? Severity.WARNING : Severity.INFO,
        new Symptom.Heating(
            settings.shards().reading(load, lineRate),
            forecast.line() instanceof Line.Capacity,
            forecast.course(),
            forecast.rise() * lineRate,
            forecast.trendSeconds(),
            load.rate() >= lineRate ? Expectation.in(now, 0, 1) : forecast.expectation()));
  }

  private Pressure pressureOf(String shard, Line line) {
    return views.of(shard, histories.getOrDefault(shard, LoadHistory.EMPTY), line);
  }
}
