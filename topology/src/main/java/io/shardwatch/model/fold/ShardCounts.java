package io.shardwatch.model.fold;

import io.shardwatch.model.routing.Route;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One collection's exact counts.
 *
 * @param unrouted writes that the catalog could not place
 */
public record ShardCounts(Map<String, WriteCounts> byShard, long unrouted) {
  public static final ShardCounts NONE = new ShardCounts(Map.of(), 0);

  /** From counts that list unrouted writes under {@link Route#NOWHERE}. */
  static ShardCounts of(Map<String, WriteCounts> byRoute) {
    Map<String, WriteCounts> byShard = new TreeMap<>(byRoute);
    WriteCounts unrouted = byShard.remove(Route.NOWHERE);
    return new ShardCounts(
        Collections.unmodifiableMap(byShard), unrouted == null ? 0 : unrouted.total());
  }

  public long on(String shard) {
    return byShard.getOrDefault(shard, WriteCounts.NONE).total();
  }

  public long routed() {
    long routed = 0;
    for (WriteCounts counts : byShard.values()) {
      routed += counts.total();
    }
    return routed;
  }

  public ShardCounts plus(ShardCounts other) {
    return sum(List.of(this, other));
  }

  public static ShardCounts sum(List<ShardCounts> parts) {
    Map<String, Tally> tallies = new LinkedHashMap<>();
    long unrouted = 0;
    for (ShardCounts part : parts) {
      part.byShard.forEach(
          (shard, counts) -> tallies.computeIfAbsent(shard, any -> new Tally()).add(counts));
      unrouted += part.unrouted;
    }
    Map<String, WriteCounts> sum = new TreeMap<>();
    tallies.forEach((shard, tally) -> sum.put(shard, tally.counts()));
    return new ShardCounts(Collections.unmodifiableMap(sum), unrouted);
  }
}
