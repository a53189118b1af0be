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
    return byShard.values().stream().mapToLong(WriteCounts::total).sum();
  }

  public ShardCounts plus(ShardCounts other) {
    return sum(List.of(this, other));
  }

  public static ShardCounts sum(List<ShardCounts> parts) {
    Map<String, WriteCounts> sum = new LinkedHashMap<>();
    parts.forEach(
        part ->
            part.byShard.forEach((shard, counts) -> sum.merge(shard, counts, WriteCounts::plus)));
    return new ShardCounts(
        Collections.unmodifiableMap(new TreeMap<>(sum)),
        parts.stream().mapToLong(ShardCounts::unrouted).sum());
  }
}
