package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.BsonValue;

/**
 * What a stretch of writes shows about one key, current or candidate, in bounded space.
 *
 * @param since when this version of the key came into force; sketches of two versions never mix
 * @param levels the key's prefixes, shortest first, then the whole key
 * @param insertedValues the whole key values that inserts landed on; coarse, as only few matter
 * @param insertSample kept apart from other writes, so that rare inserts still show their trend
 * @param fields for each of the key's fields
 */
public record KeySketch(
    KeyPattern pattern,
    ClusterTime since,
    List<Level> levels,
    long inserts,
    DistinctCount insertedValues,
    RowSample insertSample,
    RowSample otherSample,
    List<FieldCounts> fields) {

  /** The values of the key's first {@code fields} fields. */
  public record Level(int fields, FrequentValues frequent, DistinctCount distinct) {
    /** For values that only the sample shows. */
    public static Level uncounted(int fields, long writes, long insertedBytes) {
      return new Level(
          fields, new FrequentValues(writes, insertedBytes, writes, List.of()), DistinctCount.NONE);
    }
  }

  /** Exactly how many writes showed what would make a field unfit for a key. */
  public record FieldCounts(long missing, long arrays, long fractions, long updates) {
    public static final FieldCounts NONE = new FieldCounts(0, 0, 0, 0);

    /** Of one value. */
    public static FieldCounts of(BsonValue value) {
      if (value.isNull()) {
        return new FieldCounts(1, 0, 0, 0);
      }
      if (value.isArray()) {
        return new FieldCounts(0, 1, 0, 0);
      }
      boolean fraction =
          (value.isDouble() || value.isDecimal128())
              && value.asNumber().doubleValue() != Math.rint(value.asNumber().doubleValue());
      return fraction ? new FieldCounts(0, 0, 1, 0) : NONE;
    }

    public FieldCounts plus(FieldCounts other) {
      return other.equals(NONE)
          ? this
          : new FieldCounts(
              missing + other.missing,
              arrays + other.arrays,
              fractions + other.fractions,
              updates + other.updates);
    }
  }

  public Level wholeKey() {
    return levels.get(levels.size() - 1);
  }

  public long writes() {
    return wholeKey().frequent().total();
  }

  /** Those of the sketches that describe the newest version of the key. */
  public static List<KeySketch> ofNewestKey(List<KeySketch> sketches) {
    KeySketch newest =
        sketches.stream().reduce((a, b) -> a.since.isAfter(b.since) ? a : b).orElse(null);
    return newest == null
        ? List.of()
        : sketches.stream()
            .filter(
                sketch ->
                    sketch.since.equals(newest.since) && sketch.pattern.equals(newest.pattern))
            .toList();
  }

  /** Needs at least one sketch. Keeps the largest uniform samples. */
  public static KeySketch merge(List<KeySketch> sketches) {
    List<KeySketch> parts = ofNewestKey(sketches);
    KeySketch first = parts.get(0);
    List<Level> levels =
        IntStream.range(0, first.levels.size())
            .mapToObj(i -> mergeLevel(each(parts, part -> part.levels.get(i))))
            .toList();
    List<FieldCounts> fields =
        IntStream.range(0, first.fields.size())
            .mapToObj(
                i ->
                    parts.stream()
                        .map(part -> part.fields.get(i))
                        .reduce(FieldCounts.NONE, FieldCounts::plus))
            .toList();
    return new KeySketch(
        first.pattern,
        first.since,
        levels,
        parts.stream().mapToLong(KeySketch::inserts).sum(),
        DistinctCount.merge(DistinctCount.Precision.COARSE, each(parts, KeySketch::insertedValues)),
        RowSample.merge(each(parts, KeySketch::insertSample)),
        RowSample.merge(each(parts, KeySketch::otherSample)),
        fields);
  }

  /** Merged, and cut back to the size of a single slice's sketch, for storing. */
  public KeySketch plus(KeySketch other) {
    KeySketch both = merge(List.of(this, other));
    return both.with(both.since, both.insertSample.trimmed(), both.otherSample.trimmed());
  }

  /**
   * So that it merges with any sketch of the same fields, such as a candidate that became the key.
   */
  public KeySketch ofAnyVersion() {
    return with(ClusterTime.BEGINNING, insertSample, otherSample);
  }

  public KeySketch with(ClusterTime version, RowSample insertRows, RowSample otherRows) {
    return new KeySketch(
        pattern, version, levels, inserts, insertedValues, insertRows, otherRows, fields);
  }

  private static Level mergeLevel(List<Level> parts) {
    return new Level(
        parts.get(0).fields,
        FrequentValues.merge(each(parts, Level::frequent)),
        DistinctCount.merge(DistinctCount.Precision.FINE, each(parts, Level::distinct)));
  }

  private static <A, B> List<B> each(List<A> parts, Function<A, B> field) {
    return parts.stream().map(field).toList();
  }
}
