package io.shardwatch.model.facts.load;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One metric over time, by shard. NaN stands for a bucket in which too little was seen.
 *
 * @param buckets oldest first. The latest ones are shorter, where a long one has not ended yet
 */
public record LoadSeries(Metric metric, List<Bucket> buckets, Map<String, Lane> shards) {

  /** The seconds before an epoch second. */
  public record Bucket(long end, long seconds) {}

  /**
   * One value for each bucket.
   *
   * @param hotLines infinite where none applies, and empty for a collection's load
   */
  public record Lane(List<Double> rates, List<Double> hotLines) {
    public double peak() {
      return rates.stream().filter(Double::isFinite).max(Double::compare).orElse(0.0);
    }
  }

  /** The length of its longest buckets. Without any, it is coarser than every other. */
  public long coarsest() {
    return buckets.isEmpty() ? Long.MAX_VALUE : buckets.get(0).seconds;
  }

  /** With only some shards: first those that are named, and then those with the highest peaks. */
  public LoadSeries limitedTo(int count, Set<String> named) {
    Map<String, Lane> kept = new TreeMap<>();
    shards.entrySet().stream()
        .sorted(
            Comparator.<Map.Entry<String, Lane>, Boolean>comparing(
                    lane -> !named.contains(lane.getKey()))
                .thenComparingDouble(lane -> -lane.getValue().peak()))
        .limit(count)
        .forEach(lane -> kept.put(lane.getKey(), lane.getValue()));
    return new LoadSeries(metric, buckets, kept);
  }
}
