package io.shardwatch.benchmarks.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.key.BsonBytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.bson.BsonBinaryReader;
import org.bson.BsonBinaryWriter;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.RawBsonDocument;
import org.bson.io.BasicOutputBuffer;
import org.jspecify.annotations.Nullable;

/** One reader's change stream: recorded events, again and again, each time as a new write. */
final class Playback {
  /** So that the catalog, which is read from the real cluster, is always complete for an event. */
  private static final long SECONDS_BEHIND = 4;

  /** What a server puts in a reply unless it is asked for less: 16 MB of events. */
  private static final int FULL_BATCH_BYTES = 16 << 20;

  /** An event, and the places of its two times. */
  private record Recorded(ByteBuffer bytes, int tokenAt, int timeAt) {
    static Recorded of(RawBsonDocument event) {
      byte[] bytes = BsonBytes.of(event);
      var text = new String(bytes, StandardCharsets.ISO_8859_1);
      String timeField = "clusterTime\0";
      return new Recorded(
          ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN),
          text.indexOf(event.getDocument("_id").getString("_data").getValue()),
          text.indexOf(timeField) + timeField.length());
    }

    BsonBinaryReader at(ClusterTime time) {
      bytes
          .put(tokenAt, ResumeTokens.at(time).getBytes(UTF_8))
          .putLong(timeAt, time.toTimestamp().getValue());
      return new BsonBinaryReader(bytes.duplicate());
    }
  }

  private final List<Recorded> recorded;
  private ClusterTime time = ClusterTime.BEGINNING;
  private long sent;
  private long due;
  private double firstSentAt;
  private @Nullable CompletableFuture<Double> seconds;

  Playback(List<RawBsonDocument> events) {
    recorded = events.stream().map(Recorded::of).toList();
  }

  /** Gives the seconds from the first of these events until the reader asks for more after them. */
  synchronized CompletableFuture<Double> play(long events) {
    due += events;
    firstSentAt = Double.NaN;
    seconds = new CompletableFuture<>();
    return seconds;
  }

  synchronized long sent() {
    return sent;
  }

  /** The reply to a {@code getMore}. Without events it comes as late as a server's would. */
  byte[] answer(BsonDocument getMore) throws InterruptedException {
    if (isIdle()) {
      Thread.sleep(getMore.getNumber("maxTimeMS", new BsonInt32(1000)).longValue());
    }
    return nextBatch(getMore);
  }

  private synchronized boolean isIdle() {
    if (sent == due && seconds != null) {
      seconds.complete(Bench.now() - firstSentAt);
    }
    return sent == due;
  }

  private synchronized byte[] nextBatch(BsonDocument getMore) {
    firstSentAt = Double.isNaN(firstSentAt) ? Bench.now() : firstSentAt;
    time = time.max(ClusterTime.of(Instant.now().getEpochSecond() - SECONDS_BEHIND, 0));
    long until =
        Math.min(
            due,
            sent + getMore.getNumber("batchSize", new BsonInt32(Integer.MAX_VALUE)).longValue());
    var out = new BasicOutputBuffer();
    try (var reply = new BsonBinaryWriter(out)) {
      reply.writeStartDocument();
      reply.writeStartDocument("cursor");
      reply.writeStartArray("nextBatch");
      for (; sent < until && out.getSize() < FULL_BATCH_BYTES; sent++) {
        reply.pipe(recorded.get((int) (sent % recorded.size())).at(tick()));
      }
      reply.writeEndArray();
      reply.writeStartDocument("postBatchResumeToken");
      reply.writeString("_data", ResumeTokens.at(tick()));
      reply.writeEndDocument();
      reply.writeInt64("id", getMore.getInt64("getMore").getValue());
      reply.writeString("ns", "admin.$cmd.aggregate");
      reply.writeEndDocument();
      reply.writeDouble("ok", 1);
      reply.writeEndDocument();
      return out.toByteArray();
    }
  }

  private ClusterTime tick() {
    time = new ClusterTime(time.packed() + 1);
    return time;
  }
}
