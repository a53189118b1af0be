package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Rates;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a plan should bring about. The maps are by shard.
 *
 * @param before the writes per second of all collections
 * @param predicted the same after this plan and the others
 * @param others the collections whose plans the prediction also counts on
 * @param writes this collection's writes per second afterwards
 * @param byteShares its share of the stored bytes afterwards; empty where sizes are unknown
 * @param bytesMoved null where sizes are unknown
 */
public record Effect(
    Map<String, Double> before,
    Map<String, Double> predicted,
    List<String> others,
    Map<String, Double> writes,
    Map<String, Double> byteShares,
    @Nullable Long bytesMoved) {
  /**
   * @param writes the collection's load afterwards
   */
  static Effect of(
      Backdrop backdrop, Rates writes, Map<String, Double> byteShares, @Nullable Long bytesMoved) {
    return new Effect(
        backdrop.byShard(backdrop.now()),
        backdrop.byShard(backdrop.others().plus(writes)),
        backdrop.otherPlans(),
        backdrop.byShard(writes),
        byteShares,
        bytesMoved);
  }

  /** Whether no shard's predicted load differs from the other's by a tenth of the mean. */
  boolean isNear(Effect other) {
    double mean = predicted.values().stream().mapToDouble(Double::doubleValue).average().orElse(0);
    return others.equals(other.others)
        && predicted.entrySet().stream()
            .allMatch(
                shard ->
                    Math.abs(shard.getValue() - other.predicted.getOrDefault(shard.getKey(), 0.0))
                        <= mean / 10);
  }
}
