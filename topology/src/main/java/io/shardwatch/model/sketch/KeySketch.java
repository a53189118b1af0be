package io.shardwatch.model.sketch;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.event.FeedRecord;
import io.shardwatch.model.event.Operation;
import io.shardwatch.model.key.Abbreviation;
import io.shardwatch.model.key.Fingerprints;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.routing.Route;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.BsonNull;

/**
 * What a stretch of writes shows about one collection's shard key, in bounded space.
 *
 * @param since when this version of the key came into force; sketches of two versions never mix
 * @param levels the key's prefixes, shortest first, then the whole key
 * @param insertedValues the whole key values that inserts landed on
 * @param insertSample kept apart from other writes, so that rare inserts still show their trend
 */
public record KeySketch(
    KeyPattern pattern,
    ClusterTime since,
    List<Level> levels,
    long inserts,
    DistinctCount insertedValues,
    RowSample insertSample,
    RowSample otherSample) {
  private static final int MAX_PREFIXES = 3;

  /** The values of the key's first {@code fields} fields. */
  public record Level(int fields, FrequentValues frequent, DistinctCount distinct) {}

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

  /** Needs at least one sketch. Keeps the largest uniform samples; see {@link #trimmed}. */
  public static KeySketch merge(List<KeySketch> sketches) {
    List<KeySketch> parts = ofNewestKey(sketches);
    KeySketch first = parts.get(0);
    List<Level> levels =
        IntStream.range(0, first.levels.size())
            .mapToObj(i -> mergeLevel(each(parts, part -> part.levels.get(i))))
            .toList();
    return new KeySketch(
        first.pattern,
        first.since,
        levels,
        parts.stream().mapToLong(KeySketch::inserts).sum(),
        DistinctCount.merge(each(parts, KeySketch::insertedValues)),
        RowSample.merge(each(parts, KeySketch::insertSample)),
        RowSample.merge(each(parts, KeySketch::otherSample)));
  }

  /** Cut back to the size of a single slice's sketch, for storing. */
  public KeySketch trimmed() {
    return new KeySketch(
        pattern,
        since,
        levels,
        inserts,
        insertedValues,
        insertSample.trimmed(),
        otherSample.trimmed());
  }

  private static Level mergeLevel(List<Level> parts) {
    return new Level(
        parts.get(0).fields,
        FrequentValues.merge(each(parts, Level::frequent)),
        DistinctCount.merge(each(parts, Level::distinct)));
  }

  private static <A, B> List<B> each(List<A> parts, Function<A, B> field) {
    return parts.stream().map(field).toList();
  }

  /** Takes writes one at a time. */
  public static final class Builder {
    private record LevelBuilder(
        int fields, FrequentValues.Builder frequent, DistinctCount.Builder distinct) {}

    private final KeyPattern pattern;
    private final ClusterTime since;
    private final List<LevelBuilder> levels;
    private final DistinctCount.Builder insertedValues = new DistinctCount.Builder();
    private final RowSample.Builder insertSample = new RowSample.Builder();
    private final RowSample.Builder otherSample = new RowSample.Builder();
    private long inserts;

    public Builder(CatalogEntry.Layout layout) {
      pattern = layout.pattern();
      since = layout.since();
      levels =
          IntStream.rangeClosed(1, pattern.size())
              .filter(fields -> fields <= MAX_PREFIXES || fields == pattern.size())
              .mapToObj(
                  fields ->
                      new LevelBuilder(
                          fields, new FrequentValues.Builder(), new DistinctCount.Builder()))
              .toList();
    }

    public boolean describes(CatalogEntry.Layout layout) {
      return since.equals(layout.since()) && pattern.equals(layout.pattern());
    }

    public void add(FeedRecord.Write write, Route.ByKey route) {
      long valueId = 0;
      for (LevelBuilder level : levels) {
        // By position, because values that hash alike cannot be told apart by any split.
        valueId = route.position().fingerprint(level.fields);
        level.frequent.add(
            valueId, route.key().prefix(level.fields), write.operation(), write.bytes());
        level.distinct.add(valueId);
      }
      boolean insert = write.operation() == Operation.INSERT;
      if (insert) {
        inserts++;
        insertedValues.add(valueId);
      }
      RowSample.Builder sample = insert ? insertSample : otherSample;
      long draw = drawOf(write);
      if (sample.wants(draw)) {
        KeyValue id = KeyValue.of(write.documentKey().getOrDefault("_id", BsonNull.VALUE));
        sample.add(
            new Row(
                draw,
                write.time(),
                write.operation(),
                Abbreviation.of(route.key()),
                Abbreviation.of(id),
                write.bytes(),
                route.shard()));
      }
    }

    public KeySketch build() {
      return new KeySketch(
          pattern,
          since,
          each(
              levels,
              level -> new Level(level.fields, level.frequent.build(), level.distinct.build())),
          inserts,
          insertedValues.build(),
          insertSample.build(),
          otherSample.build());
    }

    private static long drawOf(FeedRecord.Write write) {
      String token = write.token();
      return token == null
          ? Fingerprints.combine(write.time().packed(), Fingerprints.of(write.documentKey()))
          : Fingerprints.of(token);
    }
  }
}
