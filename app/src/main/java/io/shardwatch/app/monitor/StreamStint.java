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
 * @param patience how many seconds it may lose on the present
 */
record StreamStint(long openedAt, long leastLag, long patience) {
  private static final long LONGEST_SECONDS = Duration.ofMinutes(15).toSeconds();

  /** By then MongoDB, which looks at members every 10 s, passes over one that has stood still. */
  private static final long USUAL_PATIENCE = Members.MAX_STALENESS_SECONDS + 30;

  /** An idle shard alone holds a stream back by up to 10 s. */
  private static final long CAUGHT_UP_SECONDS = 30;

  enum Verdict {
    GOES_ON,
    FELL_BEHIND,
    LASTED_ITS_TIME
  }

  /**
   * @param reached the second up to which the stream has been read
   */
  static StreamStint opened(long now, long reached) {
    return new StreamStint(now, now - reached, USUAL_PATIENCE);
  }

  /**
   * A stream also stands still while it scans a backlog that holds few matching events, and a new
   * one starts that scan again. So each that falls behind leaves the next twice the time.
   */
  StreamStint reopened(long now, long reached) {
    boolean fellBehind = verdict(now, reached) == Verdict.FELL_BEHIND;
    return new StreamStint(now, now - reached, fellBehind ? 2 * patience : patience);
  }

  StreamStint at(long now, long reached) {
    long lag = now - reached;
    return new StreamStint(
        openedAt, Math.min(leastLag, lag), lag <= CAUGHT_UP_SECONDS ? USUAL_PATIENCE : patience);
  }

  Verdict verdict(long now, long reached) {
    long lost = now - reached - leastLag;
    if (lost > patience) {
      return Verdict.FELL_BEHIND;
    }
    // Only a stream that has just moved is renewed, so that no scan is thrown away.
    return now - openedAt > LONGEST_SECONDS && lost <= CAUGHT_UP_SECONDS
        ? Verdict.LASTED_ITS_TIME
        : Verdict.GOES_ON;
  }
}
