package io.shardwatch.model.mongo.routing;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster has to carry a change out with. A part is null where it is not known.
 *
 * @param disks by shard, of its primary
 * @param readAt the epoch second at which the oldest part was read
 */
public record Resources(
    @Nullable Map<String, Disk> disks,
    @Nullable Oplog oplog,
    @Nullable History history,
    long readAt) {
  public static final Resources UNKNOWN = new Resources(null, null, null, 0);

  /** The file system that holds a shard's data. */
  public record Disk(long usedBytes, long totalBytes) {
    public long freeBytes() {
      return totalBytes - usedBytes;
    }
  }

  /**
   * How far back the shortest of the shards' oplogs goes.
   *
   * @param rolledOver false while every oplog has all that was ever written, which shows no window
   * @param reachesSeconds no shard has lost an entry that is younger than this
   * @param missesSeconds some shard has lost one of this age; null if none was found
   */
  public record Oplog(boolean rolledOver, long reachesSeconds, @Nullable Long missesSeconds) {
    public static final Oplog NEVER_ROLLED_OVER = new Oplog(false, 0, null);
  }

  /** The latest finished migrations and reshards, newest first. */
  public record History(List<Copy> migrations, List<Copy> reshards) {}

  /**
   * @param namespace empty for a collection that is out of scope
   * @param bytes of a reshard, what the collection's fullest shard holds now, as none are logged
   */
  public record Copy(String namespace, long bytes, long millis) {}

  public CatalogEntry entry() {
    return new CatalogEntry.ClusterResources(this);
  }
}
