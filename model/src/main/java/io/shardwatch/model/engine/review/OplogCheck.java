package io.shardwatch.model.engine.review;

import io.shardwatch.model.mongo.routing.Resources;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The shortest oplog window of any shard, against what a plan needs. All are in seconds.
 *
 * @param found null where the oplogs were not probed
 * @param atLeast what the window is known to cover
 */
public record OplogCheck(long needed, Resources.@Nullable Oplog found, long atLeast) {
  private static final long DAY = Duration.ofDays(1).toSeconds();
  private static final long HOUR = Duration.ofHours(1).toSeconds();

  /**
   * A copy reads the writes made since its start from the oplog, and MongoDB asks for a day. Other
   * work only fills the oplog, which should outlast it so that a secondary can catch up.
   */
  static OplogCheck of(Workload work, @Nullable Span duration) {
    long longest = duration == null ? DAY : Math.round(duration.high());
    long needed = work.copies() ? Math.max(DAY, longest) : Math.max(HOUR, Math.min(DAY, longest));
    Resources.Oplog found = work.resources().oplog();
    if (found == null) {
      return new OplogCheck(needed, null, 0);
    }
    // A shard that has yet to fill its oplog accepts any time, and has shown only its own age.
    long newest =
        work.collection().shape().shards().stream()
            .mapToLong(shard -> shard.addedAt().seconds())
            .max()
            .orElse(0);
    long age = Math.max(0, work.resources().readAt() - newest);
    long unrolled = newest == 0 ? 0 : age;
    return new OplogCheck(
        needed, found, found.rolledOver() ? Math.min(found.reachesSeconds(), age) : unrolled);
  }

  /** What the window is known to fall short of, if anything. */
  public @Nullable Long under() {
    return found == null ? null : found.missesSeconds();
  }

  public Readiness result() {
    Long under = under();
    if (under != null && under <= needed) {
      return Readiness.FAILED;
    }
    return atLeast >= needed ? Readiness.OK : Readiness.NOT_CHECKED;
  }
}
