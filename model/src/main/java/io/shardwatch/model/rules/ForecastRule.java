package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.FollowedSource;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.rules.forecast.Forecaster;
import io.shardwatch.model.rules.forecast.Line;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.NoTrend;
import io.shardwatch.model.rules.forecast.Outlook;
import io.shardwatch.model.rules.forecast.Trends;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A shard's trend will take it to its skew line or to its capacity. It is for one metric and
 * minute.
 */
public final class ForecastRule {
  /** A source with less than this share of a shard's line is too small to take it there soon. */
  private static final double MIN_SOURCE = 0.03;

  private record Beside(String shard, Line line) {}

  private final RuleSettings settings;
  private final ClusterShape shape;
  private final Map<String, LoadHistory> histories;
  private final List<FollowedSource> sources;
  private final Map<String, Outlook> outlooks = new HashMap<>();

  /** By source, or by shard and line. Those of the minute before only save work. */
  private final Map<Object, Trends> trends = new HashMap<>();

  private final Map<Object, Trends> trendsBefore;

  /**
   * @param before that of the minute before
   */
  public ForecastRule(
      RuleSettings settings,
      ClusterShape shape,
      Map<String, LoadHistory> histories,
      List<FollowedSource> sources,
      @Nullable ForecastRule before) {
    this.settings = settings;
    this.shape = shape;
    this.histories = histories;
    this.sources = sources;
    trendsBefore = before == null ? Map.of() : before.trends;
  }

  /**
   * @param hot whether {@code hot_shard} is firing for it, which leaves only its capacity to
   *     forecast
   * @param held whether it held a minute ago, and so may be waiting to fire
   */
  Verdict judge(ShardLoad load, boolean hot, boolean held, Strictness strictness) {
    boolean foretold = held || strictness.alreadyFiring();
    Outlook outlook =
        linesOf(load, hot).stream()
            // A line that is already crossed is news for hot_shard, unless this alert foretold it.
            .filter(line -> foretold || load.rate() < line.rateBeside(load.usualRate()))
            .map(line -> outlookOf(load, line, strictness))
            .reduce(Outlook::graver)
            .orElse(NoTrend.NO_LINE_AHEAD);
    outlooks.put(load.shard(), outlook);
    return outlook instanceof Forecast forecast ? holds(load, forecast) : Verdict.Not.CLEAR;
  }

  /** Of the shards that it has judged. */
  public Map<String, Outlook> outlooks() {
    return outlooks;
  }

  LoadHistory historyOf(String shard) {
    return histories.getOrDefault(shard, LoadHistory.EMPTY);
  }

  private Outlook outlookOf(ShardLoad load, Line line, Strictness strictness) {
    LoadHistory history = historyOf(load.shard());
    Trends pressure =
        trends.computeIfAbsent(
            new Beside(load.shard(), line), key -> Trends.of(history, line, trendsBefore.get(key)));
    Shard shard = shape.shard(load.shard()).orElseThrow();
    double least = MIN_SOURCE * line.rateBeside(load.usualRate());
    List<Forecaster.Part> parts = new ArrayList<>();
    boolean filling = shape.newcomers().contains(load.shard());
    for (FollowedSource source : sources) {
      SourceLoad its = source.load();
      if (its.rate() >= least && its.byShard().on(load.shard()) >= least) {
        ShardLoad here = ShardLoad.of(shape, shard, its.byShard(), settings.shards().sizes());
        if (here.rate() > line.roomFrom(here.usualRate())) {
          parts.add(
              new Forecaster.Part(
                  its.source(),
                  trends.computeIfAbsent(
                      its.source(), key -> Trends.of(source.history(), trendsBefore.get(key))),
                  here.rate() / its.rate(),
                  (here.rate() - line.roomFrom(here.usualRate())) / its.rate()));
        }
      }
    }
    return new Forecaster(settings.forecast(), history, line, pressure, filling, strictness)
        .outlook(parts);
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
    Expectation expected = forecast.expectation();
    return new Verdict.Holds(
        forecast.sure() ? Severity.WARNING : Severity.INFO,
        new Symptom.Heating(
            settings.shards().reading(load, lineRate),
            forecast.line() instanceof Line.Capacity,
            forecast.course(),
            forecast.rise(),
            forecast.trendSeconds(),
            load.rate() >= lineRate ? Expectation.in(expected.madeAt(), 0, 1) : expected,
            forecast.source()));
  }
}
