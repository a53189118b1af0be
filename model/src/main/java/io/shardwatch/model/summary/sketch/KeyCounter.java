package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The parts of a {@link KeySketch} while writes are counted into them. */
final class KeyCounter {
  private static final int MAX_PREFIXES = 3;

  private record Level(
      int fields, FrequentValues.Builder frequent, DistinctCount.Builder distinct) {}

  private final KeyPattern pattern;
  private final List<Level> levels;
  private final DistinctCount.Builder insertedValues =
      new DistinctCount.Builder(DistinctCount.Precision.COARSE);
  private final RowSample.Builder insertSample;
  private final RowSample.Builder otherSample;
  private final KeySketch.FieldCounts[] fields;
  private long inserts;

  KeyCounter(KeyPattern pattern, int sampleSize) {
    this.pattern = pattern;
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

  /** Returns the sample that such a write belongs in. */
  RowSample.Builder count(KeyValue key, KeyValue position, Operation operation, int bytes) {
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

  /**
   * @param updates how many changed each field
   */
  KeySketch build(ClusterTime since, long[] updates) {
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
        IntStream.range(0, fields.length)
            .mapToObj(i -> fields[i].plus(new KeySketch.FieldCounts(0, 0, 0, updates[i])))
            .toList());
  }
}
