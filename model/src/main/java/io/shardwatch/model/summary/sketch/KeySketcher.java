package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.util.List;
import org.bson.BsonNull;
import org.jspecify.annotations.Nullable;

/** Builds a {@link KeySketch} one write at a time. The first writes are only logged. */
public final class KeySketcher {
  /** The top 40 rank a week of writes finely enough, and zeros cost nothing on a topic. */
  private static final long DRAW_BITS = -1L << 24;

  private final KeyPattern pattern;
  private final ClusterTime since;
  private final int sampleSize;

  /** For each of the key's fields. */
  private final long[] updates;

  private final WriteLog log;

  /** Null until the log is full. */
  private @Nullable KeyCounter counter;

  public KeySketcher(KeyPattern pattern, ClusterTime since, int sampleSize) {
    this.pattern = pattern;
    this.since = since;
    this.sampleSize = sampleSize;
    log = new WriteLog(pattern.hashedField() >= 0);
    updates = new long[pattern.size()];
  }

  public boolean describes(CatalogEntry.Layout layout) {
    return since.equals(layout.since()) && pattern.equals(layout.pattern());
  }

  /**
   * @param key the raw key value
   * @param position the key after hashing
   */
  public void add(FeedRecord.Write write, KeyValue key, KeyValue position, String shard) {
    if (counter == null) {
      log.add(rowOf(write, key, shard), position);
      if (log.isFull()) {
        counter = countTheLog();
      }
      return;
    }
    RowSample.Builder sample = counter.count(key, position, write.operation(), write.bytes());
    if (sample.wants(drawOf(write))) {
      sample.add(rowOf(write, Abbreviation.of(key), shard));
    }
  }

  private KeyCounter countTheLog() {
    var logged = new KeyCounter(pattern, sampleSize);
    log.forEach(
        (row, position) -> {
          RowSample.Builder sample =
              logged.count(row.key(), position, row.operation(), row.bytes());
          if (sample.wants(row.draw())) {
            sample.add(row.withKey(Abbreviation.of(row.key())));
          }
        });
    return logged;
  }

  /** Counts an update that changes key fields, whether or not its own key is known. */
  public void addChanges(List<String> paths) {
    for (int i = 0; i < updates.length && !paths.isEmpty(); i++) {
      String field = pattern.fields().get(i);
      if (paths.stream().anyMatch(path -> KeyPattern.overlap(path, field))) {
        updates[i]++;
      }
    }
  }

  /**
   * Keeps nothing of what it builds. A sketcher has often aged into the old generation, where it
   * would keep all that alive until a full collection, even as garbage.
   */
  public KeySketch build() {
    return (counter == null ? countTheLog() : counter).build(since, updates);
  }

  static Row rowOf(FeedRecord.Write write, KeyValue key, String shard) {
    KeyValue id = KeyValue.of(write.documentKey().getOrDefault("_id", BsonNull.VALUE));
    return new Row(
        drawOf(write),
        write.time(),
        write.operation(),
        key,
        Abbreviation.of(id),
        write.bytes(),
        shard);
  }

  static long drawOf(FeedRecord.Write write) {
    String token = write.token();
    return DRAW_BITS
        & (token == null
            ? Fingerprints.combine(write.time().packed(), Fingerprints.of(write.documentKey()))
            : Fingerprints.ofAscii(token));
  }
}
