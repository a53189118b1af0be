package io.shardwatch.model.summary.fold;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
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

  /** As it is stored. A row of named fields for each shard takes many times as long to write. */
  @SuppressWarnings("ArrayRecordComponent") // Only on its way to or from the mapper.
  record Columns(String[] shards, long[] cells, long unrouted) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static ShardCounts of(Columns stored) {
    return new ShardCounts(CountsByShard.of(stored), stored.unrouted);
  }

  @JsonValue
  Columns columns() {
    return CountsByShard.of(byShard).columns(unrouted);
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
