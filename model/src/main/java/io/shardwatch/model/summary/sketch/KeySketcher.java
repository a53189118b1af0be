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
import org.bson.BsonValue;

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

  public KeySketcher(KeyPattern pattern, ClusterTime since, int sampleSize) {
    this.pattern = pattern;
    this.since = since;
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
    long valueId = 0;
    for (Level level : levels) {
      // By position, because values that hash alike cannot be told apart by any split.
      valueId = position.fingerprint(level.fields);
      level.frequent.add(valueId, key.prefix(level.fields), write.operation(), write.bytes());
      level.distinct.add(valueId);
    }
    boolean insert = write.operation() == Operation.INSERT;
    if (insert) {
      inserts++;
      insertedValues.add(valueId);
    }
    for (int i = 0; i < fields.length; i++) {
      countOddity(i, key.field(i));
    }
    RowSample.Builder sample = insert ? insertSample : otherSample;
    long draw = drawOf(write) & DRAW_BITS;
    if (sample.wants(draw)) {
      KeyValue id = KeyValue.of(write.documentKey().getOrDefault("_id", BsonNull.VALUE));
      sample.add(
          new Row(
              draw,
              write.time(),
              write.operation(),
              Abbreviation.of(key),
              Abbreviation.of(id),
              write.bytes(),
              shard));
    }
  }

  /** Counts an update that changes key fields, whether or not its own key is known. */
  public void addChanges(List<String> paths) {
    for (int i = 0; i < fields.length && !paths.isEmpty(); i++) {
      String field = pattern.fields().get(i);
      if (paths.stream().anyMatch(path -> KeyPattern.overlap(path, field))) {
        count(i, 0, 0, 0, 1);
      }
    }
  }

  public KeySketch build() {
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

  private void countOddity(int field, BsonValue value) {
    if (value.isNull()) {
      count(field, 1, 0, 0, 0);
    } else if (value.isArray()) {
      count(field, 0, 1, 0, 0);
    } else if ((value.isDouble() || value.isDecimal128())
        && value.asNumber().doubleValue() != Math.rint(value.asNumber().doubleValue())) {
      count(field, 0, 0, 1, 0);
    }
  }

  private void count(int field, int missing, int arrays, int fractions, int updates) {
    fields[field] =
        fields[field].plus(new KeySketch.FieldCounts(missing, arrays, fractions, updates));
  }

  private static long drawOf(FeedRecord.Write write) {
    String token = write.token();
    return token == null
        ? Fingerprints.combine(write.time().packed(), Fingerprints.of(write.documentKey()))
        : Fingerprints.ofAscii(token);
  }
}
