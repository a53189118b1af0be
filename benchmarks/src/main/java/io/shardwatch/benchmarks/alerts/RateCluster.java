package io.shardwatch.benchmarks.alerts;

import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster whose shards follow recorded production rates.
 *
 * @param calm whether no shard is ever hot for long, so that a ramp can be added
 */
record RateCluster(
    String name, Part part, RateSeries series, @Nullable Double capacity, boolean calm) {
  /** The mean rate of every shard. */
  static final double MEAN = 400;

  /** The forecast has only been tuned on one part of the data. */
  enum Part {
    TUNED_ON,
    HELD_OUT
  }

  RuleSettings settings() {
    return RuleSettings.DEFAULT.withCapacities(
        capacity == null ? Map.of() : Map.of(ShardLimits.EVERY_SHARD, capacity));
  }

  long start() {
    return series.rows().get(0).second();
  }

  long end() {
    return series.rows().get(series.rows().size() - 1).second();
  }

  /** The first two days show the forecast a pattern, and do not count. */
  long countsFrom() {
    return start() + Duration.ofDays(2).toSeconds();
  }

  RateCluster between(long from, long until) {
    return with(
        series.rows().stream()
            .filter(row -> row.second() >= from && row.second() < until)
            .toList());
  }

  /**
   * One shard gains the mean rate, or the headroom over it, in each such time. It goes by the
   * minute.
   */
  RateCluster withRamp(int shard, long from, Duration time) {
    double gain = capacity == null ? MEAN : capacity - MEAN;
    List<RateSeries.Row> rows = new ArrayList<>();
    long[] ends = series.ends();
    for (int i = 0; i < ends.length; i++) {
      RateSeries.Row row = series.rows().get(i);
      for (long second = row.second(); second < ends[i]; second += 60) {
        double[] rates = row.rates().clone();
        rates[shard] += gain * (double) Math.max(0, second + 30 - from) / (double) time.toSeconds();
        rows.add(new RateSeries.Row(second, rates));
      }
    }
    return with(rows);
  }

  private RateCluster with(List<RateSeries.Row> rows) {
    return new RateCluster(name, part, new RateSeries(series.shards(), rows), capacity, calm);
  }
}
