package io.shardwatch.model.summary.fold;

import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the time that a connector skipped between the end of one stream and the next. */
final class Reopening {
  /**
   * A connector that is not behind takes this long to open the next stream and send a heartbeat.
   */
  private static final long PROMPT_SECONDS = 3;

  private final String partition;
  private final Shelf<Long> ended;
  private @Nullable Long endedAt;

  Reopening(String partition, Shelves shelves) {
    this.partition = partition;
    ended = shelves.open("stream-end", Long.class);
    endedAt = ended.get(partition);
  }

  Optional<Summary.Gap> gapBefore(FeedRecord record) {
    long second = record.time().seconds();
    Long from = endedAt;
    if (record instanceof FeedRecord.Invalidated) {
      endedAt = second;
      ended.put(partition, second);
    } else if (from != null && second > 0) {
      endedAt = null;
      ended.delete(partition);
    }
    return from != null && second - from > PROMPT_SECONDS
        ? Optional.of(new Summary.Gap(from, second))
        : Optional.empty();
  }
}
