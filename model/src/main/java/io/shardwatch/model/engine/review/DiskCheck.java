package io.shardwatch.model.engine.review;

import io.shardwatch.model.mongo.routing.Resources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One shard's free space against what a plan needs there. Either is null where it is unknown. */
public record DiskCheck(String shard, @Nullable Long neededBytes, @Nullable Long freeBytes) {
  static DiskCheck of(Workload work, String shard) {
    Map<String, Resources.Disk> disks = work.resources().disks();
    Resources.Disk disk = disks == null ? null : disks.get(shard);
    return new DiskCheck(
        shard,
        work.isSized() ? Long.valueOf(Math.round(work.spaceOn(shard))) : null,
        disk == null ? null : Long.valueOf(disk.freeBytes()));
  }

  public Readiness result() {
    if (neededBytes == null || freeBytes == null) {
      return Readiness.NOT_CHECKED;
    }
    return freeBytes >= neededBytes ? Readiness.OK : Readiness.FAILED;
  }
}
