package io.shardwatch.app.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ParsedEvent;
import io.shardwatch.model.mongo.event.ResumeTokens;
import java.nio.ByteBuffer;

/**
 * Turns events into entries that sort as a change stream would deliver them, and back. They sort by
 * time, then by resume token, and without one by their content.
 */
final class EventOrder {
  private EventOrder() {}

  static SortEntry entryOf(ParsedEvent event, long line) {
    FeedRecord record = event.record();
    byte[] token =
        (record instanceof FeedRecord.Write write && write.token() != null ? write.token() : "")
            .getBytes(UTF_8);
    // A gap must be known before another event moves the clock to its end.
    byte rank = (byte) (record instanceof FeedRecord.Gap ? 0 : 1);
    byte[] key =
        ByteBuffer.allocate(Long.BYTES + 1 + token.length)
            .putLong(timeOf(record).packed())
            .put(rank)
            .put(token)
            .array();
    return new SortEntry(key, event.bson(), line);
  }

  static FeedRecord recordOf(SortEntry entry) {
    if (entry.value().length > 0) {
      return FeedDecoder.decode(null, entry.value());
    }
    ClusterTime time = timeOf(entry);
    return time.equals(ClusterTime.BEGINNING)
        ? new FeedRecord.Other(time)
        : new FeedRecord.Heartbeat(time);
  }

  static ClusterTime timeOf(SortEntry entry) {
    return new ClusterTime(ByteBuffer.wrap(entry.key()).getLong());
  }

  private static ClusterTime timeOf(FeedRecord record) {
    // The two agree in a real event. A token from the future would make later writes replays.
    return record instanceof FeedRecord.Write write && write.token() != null
        ? write.time().max(ResumeTokens.timeOf(write.token()))
        : record.time();
  }
}
