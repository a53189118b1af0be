package io.shardwatch.model.rules;

import io.shardwatch.model.fold.ShardCounts;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes by collection and shard over a stretch of time.
 *
 * @param routed the sum of the collections' routed writes
 * @param unreadable records of that time that were rejected
 */
public record ClusterLoad(
    Map<String, ShardCounts> byCollection, long routed, long unreadable, long seconds) {
  /** With more of the feed missing than this, a drop in load proves nothing. */
  private static final double MAX_MISSING_SHARE = 0.1;

  public ClusterLoad(Map<String, ShardCounts> byCollection, long unreadable, long seconds) {
    this(
        byCollection,
        byCollection.values().stream().mapToLong(ShardCounts::routed).sum(),
        unreadable,
        seconds);
  }

  public double rateOf(String namespace, String shard) {
    return (double) byCollection.getOrDefault(namespace, ShardCounts.NONE).on(shard) / seconds;
  }

  public Map<String, Double> ratesByShard() {
    Map<String, Double> rates = new TreeMap<>();
    byCollection
        .values()
        .forEach(
            counts ->
                counts
                    .byShard()
                    .forEach(
                        (shard, writes) ->
                            rates.merge(shard, (double) writes.total(), Double::sum)));
    rates.replaceAll((shard, writes) -> writes / seconds);
    return rates;
  }

  public double rate() {
    return (double) routed / seconds;
  }

  public boolean hasBlindSpot() {
    return isBlind(byCollection.values().stream().mapToLong(ShardCounts::unrouted).sum());
  }

  public boolean hasBlindSpot(String namespace) {
    ShardCounts counts = byCollection.getOrDefault(namespace, ShardCounts.NONE);
    return counts.unrouted() > MAX_MISSING_SHARE * counts.routed() || isBlind(0);
  }

  private boolean isBlind(long unrouted) {
    return unrouted + unreadable > MAX_MISSING_SHARE * routed;
  }
}
