package io.shardwatch.model.summary.fold;

import io.shardwatch.model.mongo.routing.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One collection's exact counts.
 *
 * @param unrouted writes that the catalog could not place
 */
public record ShardCounts(Map<String, WriteCounts> byShard, long unrouted) {
  public static final ShardCounts NONE = new ShardCounts(Map.of(), 0);

  public ShardCounts {
    byShard = CountsByShard.of(byShard);
  }

  /** From counts that list unrouted writes under {@link Route#NOWHERE}. */
  static ShardCounts of(Map<String, WriteCounts> byRoute) {
    Map<String, WriteCounts> byShard = new HashMap<>(byRoute);
    WriteCounts unrouted = byShard.remove(Route.NOWHERE);
    return new ShardCounts(byShard, unrouted == null ? 0 : unrouted.total());
  }

  public long on(String shard) {
    return byShard.getOrDefault(shard, WriteCounts.NONE).total();
  }

  public long routed() {
    return CountsByShard.of(byShard).total();
  }

  public ShardCounts plus(ShardCounts other) {
    return sum(List.of(this, other));
  }

  public static ShardCounts sum(List<ShardCounts> parts) {
    List<CountsByShard> routed = new ArrayList<>(parts.size());
    long unrouted = 0;
    for (ShardCounts part : parts) {
      routed.add(CountsByShard.of(part.byShard));
      unrouted += part.unrouted;
    }
    return new ShardCounts(CountsByShard.sum(routed), unrouted);
  }
}
