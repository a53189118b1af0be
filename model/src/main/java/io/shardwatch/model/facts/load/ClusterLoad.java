package io.shardwatch.model.facts.load;

import io.shardwatch.model.summary.fold.ShardCounts;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Writes by collection and shard over a stretch of time.
 *
 * @param all the sum of the collections' counts
 * @param routed how many of those writes are routed
 * @param unreadable records of that time that were rejected
 * @param late by collection, the writes that came in that time, but after their slice was judged.
 *     Their connector is behind, so about as many are still to come
 */
public record ClusterLoad(
    Map<String, ShardCounts> byCollection,
    ShardCounts all,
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
        ShardCounts.sum(List.copyOf(byCollection.values())),
        unreadable,
        late,
        seconds);
  }

  private ClusterLoad(
      Map<String, ShardCounts> byCollection,
      ShardCounts all,
      long unreadable,
      Map<String, Long> late,
      long seconds) {
    this(byCollection, all, all.routed(), unreadable, late, seconds);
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
    if (byCollection.keySet().stream().map(zonesOf).allMatch(ZoneShares.NONE::equals)) {
      add(all, ZoneShares.NONE, writes);
    } else {
      byCollection.forEach((namespace, counts) -> add(counts, zonesOf.apply(namespace), writes));
    }
    return writes.build().per(seconds);
  }

  private static void add(ShardCounts counts, ZoneShares zones, Rates.Builder sum) {
    counts.byShard().forEach((shard, writes) -> zones.addTo(sum, shard, (double) writes.total()));
  }

  public double rate() {
    return (double) routed / seconds;
  }

  public boolean hasBlindSpot() {
    return isNotable(all.unrouted() + unreadable + allLate(), routed);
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
    return late.isEmpty() ? 0 : late.values().stream().mapToLong(Long::longValue).sum();
  }

  static boolean isNotable(long missing, long seen) {
    return missing > MAX_MISSING_SHARE * seen;
  }
}
