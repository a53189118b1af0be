package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.load.ShardLoad;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When a shard is hot. Rates are writes per second.
 *
 * @param criticalRate applies to shards without a capacity
 * @param capacities by shard, or under {@link #EVERY_SHARD} for those not named
 */
public record ShardLimits(
    long windowSeconds,
    double hotRatio,
    double minRate,
    double criticalRate,
    Map<String, Double> capacities) {
  public static final String EVERY_SHARD = "*";
  public static final ShardLimits DEFAULT = new ShardLimits(60, 2, 50, 1000, Map.of());

  public @Nullable Double capacityOf(String shard) {
    return capacities.getOrDefault(shard, capacities.get(EVERY_SHARD));
  }

  /** The rate from which the shard is hot; infinite with neither peers nor a capacity. */
  public double hotLine(ShardLoad load) {
    return Math.min(
        skewLine(load), requireNonNullElse(capacityOf(load.shard()), Double.POSITIVE_INFINITY));
  }

  double skewLine(ShardLoad load) {
    return load.peers().isEmpty()
        ? Double.POSITIVE_INFINITY
        : Math.max(minRate, hotRatio * load.usualRate());
  }

  /** Beside its hot line. */
  public Symptom.Reading reading(ShardLoad load) {
    return reading(load, hotLine(load));
  }

  Symptom.Reading reading(ShardLoad load, double line) {
    return new Symptom.Reading(
        load.shard(),
        load.rate(),
        load.peers().isEmpty() ? null : load.usualRate(),
        capacityOf(load.shard()),
        line);
  }
}
