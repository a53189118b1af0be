package io.shardwatch.model.load;

import io.shardwatch.model.fold.ShardCounts;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Writes by collection and shard over a stretch of time.
 *
 * @param routed the sum of the collections' routed writes
 * @param unreadable records of that time that were rejected
 * @param late by collection, the writes that came in that time, but after their slice was judged.
 *     Their connector is behind, so about as many are still to come
 */
public record ClusterLoad(
    Map<String, ShardCounts> byCollection,
    long routed,
    long unreadable,
    Map<String, Long> late,
    long seconds) {
  /** With more of the feed missing than this, a drop in load proves nothing. */
  private static final double MAX_MISSING_SHARE = 0.1;

  public ClusterLoad(
      Map<String, ShardCounts> byCollection,
      long unreadable,
      Map<String, Long> late,
      long seconds) {
    this(
        byCollection,
        byCollection.values().stream().mapToLong(ShardCounts::routed).sum(),
        unreadable,
        late,
        seconds);
  }

  public double rateOf(String namespace, String shard) {
    return (double) byCollection.getOrDefault(namespace, ShardCounts.NONE).on(shard) / seconds;
  }

  public Map<String, Double> ratesOf(String namespace) {
    Map<String, Double> rates = new TreeMap<>();
    byCollection
        .getOrDefault(namespace, ShardCounts.NONE)
        .byShard()
        .forEach((shard, writes) -> rates.put(shard, (double) writes.total() / seconds));
    return rates;
  }

  /**
   * @param zonesOf says how much of a collection's writes is pinned
   */
  public Rates rates(Function<String, ZoneShares> zonesOf) {
    var writes = new Rates.Builder();
    for (Map.Entry<String, ShardCounts> collection : byCollection.entrySet()) {
      ZoneShares zones = zonesOf.apply(collection.getKey());
      collection
          .getValue()
          .byShard()
          .forEach((shard, counts) -> zones.addTo(writes, shard, (double) counts.total()));
    }
    return writes.build().per(seconds);
  }

  public double rate() {
    return (double) routed / seconds;
  }

  public boolean hasBlindSpot() {
    long unrouted = byCollection.values().stream().mapToLong(ShardCounts::unrouted).sum();
    return isNotable(unrouted + unreadable + allLate(), routed);
  }

  public boolean hasBlindSpot(String namespace) {
    ShardCounts counts = byCollection.getOrDefault(namespace, ShardCounts.NONE);
    return isNotable(counts.unrouted() + late.getOrDefault(namespace, 0L), counts.routed())
        || isNotable(unreadable, routed);
  }

  /** Whether late writes alone make a blind spot. */
  public boolean hasLateWrites() {
    return isNotable(allLate(), routed);
  }

  private long allLate() {
    return late.values().stream().mapToLong(Long::longValue).sum();
  }

  static boolean isNotable(long missing, long seen) {
    return missing > MAX_MISSING_SHARE * seen;
  }
}
