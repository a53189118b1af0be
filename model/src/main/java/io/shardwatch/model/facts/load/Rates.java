package io.shardwatch.model.facts.load;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One metric by shard: writes per second, unless another is named.
 *
 * @param pinned by zone and then shard, the part of the total that zones tie down
 */
public record Rates(Map<String, Double> total, Map<String, Map<String, Double>> pinned) {
  public static final Rates NONE = free(Map.of());

  /** Load that may go to any shard. */
  public static Rates free(Map<String, Double> byShard) {
    return new Rates(byShard, Map.of());
  }

  public double on(String shard) {
    return total.getOrDefault(shard, 0.0);
  }

  public double sum() {
    return total.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  public Rates plus(Rates other) {
    return new Builder().add(this, 1).add(other, 1).build();
  }

  public Rates minus(Rates other) {
    return new Builder().add(this, 1).add(other, -1).build();
  }

  public Rates times(double factor) {
    return new Builder().add(this, factor).build();
  }

  /** From counts over that time. */
  Rates per(long seconds) {
    Rates copy = plus(NONE);
    copy.total.replaceAll((shard, writes) -> writes / seconds);
    copy.pinned.values().forEach(zone -> zone.replaceAll((shard, writes) -> writes / seconds));
    return copy;
  }

  double pinnedOn(String shard) {
    double sum = 0;
    for (Map<String, Double> zone : pinned.values()) {
      sum += zone.getOrDefault(shard, 0.0);
    }
    return sum;
  }

  /** Sums rates up. */
  public static final class Builder {
    private final Map<String, Double> total = new HashMap<>();
    private final Map<String, Map<String, Double>> pinned = new TreeMap<>();

    /**
     * @param zone null for load that is free
     */
    public Builder add(String shard, @Nullable String zone, double rate) {
      total.merge(shard, rate, Double::sum);
      if (zone != null) {
        pin(shard, zone, rate);
      }
      return this;
    }

    public Builder add(Rates rates, double factor) {
      rates.total.forEach((shard, rate) -> total.merge(shard, factor * rate, Double::sum));
      rates.pinned.forEach(
          (zone, byShard) -> byShard.forEach((shard, rate) -> pin(shard, zone, factor * rate)));
      return this;
    }

    public Rates build() {
      return new Rates(new TreeMap<>(total), pinned);
    }

    private void pin(String shard, String zone, double rate) {
      pinned.computeIfAbsent(zone, name -> new TreeMap<>()).merge(shard, rate, Double::sum);
    }
  }
}
