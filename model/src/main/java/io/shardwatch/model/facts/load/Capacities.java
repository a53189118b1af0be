package io.shardwatch.model.facts.load;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the shards can take in one metric, as far as the settings say.
 *
 * @param byShard with {@link #EVERY_SHARD} for those not named
 */
public record Capacities(Map<String, Double> byShard) {
  public static final String EVERY_SHARD = "*";
  public static final Capacities NONE = new Capacities(Map.of());

  public @Nullable Double of(String shard) {
    return byShard.getOrDefault(shard, byShard.get(EVERY_SHARD));
  }

  /** Null unless each one's is known. */
  public @Nullable Double ofAll(List<String> shards) {
    double sum = 0;
    for (String shard : shards) {
      Double own = of(shard);
      if (own == null) {
        return null;
      }
      sum += own;
    }
    return shards.isEmpty() ? null : Double.valueOf(sum);
  }

  /** The largest as a multiple of the smallest. */
  public double spread() {
    return byShard.size() < 2
        ? 1
        : Collections.max(byShard.values()) / Collections.min(byShard.values());
  }

  /** How many times as large one shard is as another; 1 where that is not known. */
  public double ratio(String shard, String other) {
    Double own = of(shard);
    Double its = of(other);
    return own == null || its == null ? 1 : own / its;
  }

  /** Each shard's rate as it would be on one of this shard's size that is as full. */
  Rates atTheSizeOf(String shard, Rates rates) {
    if (spread() == 1) {
      return rates;
    }
    Rates scaled = rates.times(1);
    scaled.total().replaceAll((other, rate) -> rate * ratio(shard, other));
    scaled
        .pinned()
        .values()
        .forEach(zone -> zone.replaceAll((other, rate) -> rate * ratio(shard, other)));
    return scaled;
  }
}
