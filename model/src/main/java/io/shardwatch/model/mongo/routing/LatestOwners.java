package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A frozen copy of each piece's newest owner, laid out for the look-up of every write. */
final class LatestOwners {
  private final long version;
  private final BoundIndex index;
  private final long[] since;
  private final String[] shards;
  private final long newest;

  LatestOwners(long version, List<Map.Entry<KeyValue, List<ChunkMap.Owner>>> pieces) {
    this.version = version;
    index = new BoundIndex(pieces.stream().map(Map.Entry::getKey).toList());
    since = new long[pieces.size()];
    shards = new String[pieces.size()];
    for (int i = 0; i < since.length; i++) {
      List<ChunkMap.Owner> owners = pieces.get(i).getValue();
      if (!owners.isEmpty()) {
        since[i] = owners.get(0).since().packed();
        shards[i] = owners.get(0).shard();
      }
    }
    newest = Arrays.stream(since).max().orElse(0);
  }

  long version() {
    return version;
  }

  /** Null unless the newest owner already had the position at that time. */
  @Nullable String ownerAt(KeyValue position, ClusterTime time) {
    int piece = index.floor(position);
    // The first test spares a live write one cache miss.
    return newest <= time.packed() || since[piece] <= time.packed() ? shards[piece] : null;
  }
}
