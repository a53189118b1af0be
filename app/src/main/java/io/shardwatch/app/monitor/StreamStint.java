package io.shardwatch.app.monitor;

import io.shardwatch.app.mongo.Members;
import java.time.Duration;

/**
 * One stretch of a change stream on the same members. MongoDB picks them when a stream opens and
 * never again, so only a new stream leaves a secondary that falls behind, or one that was elected.
 *
 * @param openedAt an epoch second
 * @param leastLag the closest that it has come to the present, in seconds. A backlog, or a cluster
 *     whose clock is set wrongly, is in this too, and so ends no stint
 */
record StreamStint(long openedAt, long leastLag) {
  private static final long LONGEST_SECONDS = Duration.ofMinutes(15).toSeconds();

  /** By then MongoDB, which looks at members every 10 s, passes over one that has stood still. */
  private static final long MAX_LOST_SECONDS = Members.MAX_STALENESS_SECONDS + 30;

  enum Verdict {
    GOES_ON,
    FELL_BEHIND,
    LASTED_ITS_TIME
  }

  /**
   * @param reached the second up to which the stream has been read
   */
  static StreamStint opened(long now, long reached) {
    return new StreamStint(now, now - reached);
  }

  StreamStint at(long now, long reached) {
    return new StreamStint(openedAt, Math.min(leastLag, now - reached));
  }

  Verdict verdict(long now, long reached) {
    if (now - reached - leastLag > MAX_LOST_SECONDS) {
      return Verdict.FELL_BEHIND;
    }
    return now - openedAt > LONGEST_SECONDS ? Verdict.LASTED_ITS_TIME : Verdict.GOES_ON;
  }
}
