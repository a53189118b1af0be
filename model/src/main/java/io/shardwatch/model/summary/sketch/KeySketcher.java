package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.BsonNull;
import org.jspecify.annotations.Nullable;

/** Builds a {@link KeySketch} one write at a time. */
public final class KeySketcher {
  private static final int MAX_PREFIXES = 3;

  /** The top 40 rank a week of writes finely enough, and zeros cost nothing on a topic. */
  private static final long DRAW_BITS = -1L << 24;

  private record Level(
      int fields, FrequentValues.Builder frequent, DistinctCount.Builder distinct) {}

  private final KeyPattern pattern;
  private final ClusterTime since;
  private final List<Level> levels;
  private final DistinctCount.Builder insertedValues =
      new DistinctCount.Builder(DistinctCount.Precision.COARSE);
  private final RowSample.Builder insertSample;
  private final RowSample.Builder otherSample;
  private final KeySketch.FieldCounts[] fields;
  private long inserts;

  /** Null once its first writes have been counted. */
  private @Nullable WriteLog log;

  public KeySketcher(KeyPattern pattern, ClusterTime since, int sampleSize) {
    this.pattern = pattern;
    this.since = since;
    log = new WriteLog(pattern.hashedField() >= 0);
    levels =
        IntStream.rangeClosed(1, pattern.size())
            .filter(length -> length <= MAX_PREFIXES || length == pattern.size())
            .mapToObj(
                length ->
                    new Level(
                        length,
                        new FrequentValues.Builder(),
                        new DistinctCount.Builder(DistinctCount.Precision.FINE)))
            .toList();
    insertSample = new RowSample.Builder(sampleSize);
    otherSample = new RowSample.Builder(sampleSize);
    fields = new KeySketch.FieldCounts[pattern.size()];
    Arrays.fill(fields, KeySketch.FieldCounts.NONE);
  }

  public boolean describes(CatalogEntry.Layout layout) {
    return since.equals(layout.since()) && pattern.equals(layout.pattern());
  }

  /**
   * @param key the raw key value
   * @param position the key after hashing
   */
  public void add(FeedRecord.Write write, KeyValue key, KeyValue position, String shard) {
    if (log != null) {
      log.add(rowOf(write, key, shard), position);
      if (log.isFull()) {
        catchUp();
      }
      return;
    }
    RowSample.Builder sample = count(key, position, write.operation(), write.bytes());
    if (sample.wants(drawOf(write))) {
      sample.add(rowOf(write, Abbreviation.of(key), shard));
    }
  }

  private void catchUp() {
    if (log != null) {
      log.forEach(
          (row, position) -> {
            RowSample.Builder sample = count(row.key(), position, row.operation(), row.bytes());
            if (sample.wants(row.draw())) {
              sample.add(row.withKey(Abbreviation.of(row.key())));
            }
          });
      log = null;
    }
  }

  /** Returns the sample that such a write belongs in. */
  private RowSample.Builder count(KeyValue key, KeyValue position, Operation operation, int bytes) {
    long valueId = 0;
    for (Level level : levels) {
      // By position, because values that hash alike cannot be told apart by any split.
      valueId = position.fingerprint(level.fields);
      level.frequent.add(valueId, key.prefix(level.fields), operation, bytes);
      level.distinct.add(valueId);
    }
    for (int i = 0; i < fields.length; i++) {
      fields[i] = fields[i].plus(KeySketch.FieldCounts.of(key.field(i)));
    }
    if (operation != Operation.INSERT) {
      return otherSample;
    }
    inserts++;
    insertedValues.add(valueId);
    return insertSample;
  }

  /** Counts an update that changes key fields, whether or not its own key is known. */
  public void addChanges(List<String> paths) {
    for (int i = 0; i < fields.length && !paths.isEmpty(); i++) {
      String field = pattern.fields().get(i);
      if (paths.stream().anyMatch(path -> KeyPattern.overlap(path, field))) {
        fields[i] = fields[i].plus(new KeySketch.FieldCounts(0, 0, 0, 1));
      }
    }
  }

  public KeySketch build() {
    catchUp();
    return new KeySketch(
        pattern,
        since,
        levels.stream()
            .map(
                level ->
                    new KeySketch.Level(
                        level.fields, level.frequent.build(), level.distinct.build()))
            .toList(),
        inserts,
        insertedValues.build(),
        insertSample.build(),
        otherSample.build(),
        List.of(fields));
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
