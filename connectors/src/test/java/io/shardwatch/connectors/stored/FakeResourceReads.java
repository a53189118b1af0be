package io.shardwatch.connectors.stored;

import com.mongodb.MongoException;
import io.shardwatch.model.mongo.routing.Resources;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** A cluster of one shard, whose oplog and faults a test sets. */
final class FakeResourceReads implements ResourceReads {
  long now = 1_800_000_000;
  boolean sharded = true;
  long oldestEntry;
  long usedBytes = 10;
  int diskError;
  int acceptedStreams;

  @Override
  public OptionalLong now() {
    return sharded ? OptionalLong.of(now) : OptionalLong.empty();
  }

  @Override
  public Map<String, Resources.Disk> disks() {
    if (diskError != 0) {
      throw new MongoException(diskError, "no");
    }
    return Map.of("a", new Resources.Disk(usedBytes, 100));
  }

  @Override
  public boolean oplogsReach(long second) {
    acceptedStreams += second >= oldestEntry ? 1 : 0;
    return second >= oldestEntry;
  }

  @Override
  public Resources.History history(long at) {
    return new Resources.History(List.of(), List.of());
  }
}
