package io.shardwatch.model.summary.fold;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ResumeTokens;

/**
 * Rejects a record from the future. It would move the clock and its collection's replay mark, and
 * every true event before its time would then be late or a duplicate.
 */
public final class Horizon {
  /** Clocks that are kept in step differ by far less. */
  static final long LEEWAY_SECONDS = 120;

  private static final FeedRecord FROM_THE_FUTURE =
      new FeedRecord.Malformed(
          "its time is over 2 minutes ahead of the events before it, of its Kafka record's"
              + " timestamp and of the cluster's clock");

  private long limit = -1;
  private String firstTokenBeyond = "";

  /**
   * @param latestKnown the latest epoch second that anything other than the record vouches for
   * @return the record itself, or its rejection
   */
  public FeedRecord check(FeedRecord record, long latestKnown) {
    if (limit != latestKnown + LEEWAY_SECONDS) {
      limit = latestKnown + LEEWAY_SECONDS;
      firstTokenBeyond =
          ResumeTokens.at(ClusterTime.endOf(Math.min(limit, ClusterTime.LAST_SECOND)));
    }
    boolean tokenBeyond =
        record instanceof FeedRecord.Write write
            && write.token() != null
            && write.token().compareTo(firstTokenBeyond) > 0;
    return tokenBeyond || record.time().seconds() > limit ? FROM_THE_FUTURE : record;
  }
}
