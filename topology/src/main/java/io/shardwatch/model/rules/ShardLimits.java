package io.shardwatch.model.rules;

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
}
