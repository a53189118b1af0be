package io.shardwatch.model.rules;

import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.sketch.DistinctCount;
import io.shardwatch.model.sketch.FrequentValues;
import io.shardwatch.model.sketch.KeySketch;
import io.shardwatch.model.sketch.Row;
import io.shardwatch.model.trend.Direction;
import io.shardwatch.model.trend.Edge;
import io.shardwatch.model.trend.EdgeFinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a window of writes shows about one collection's shard key.
 *
 * @param writes how many the sketches saw, on which all shares rest
 * @param rate the exact writes per second
 * @param levels the key's prefixes, shortest first, then the whole key
 */
public record KeyProfile(
    KeyPattern pattern, long writes, double rate, List<Level> levels, Inserts inserts) {

  private static final int TOP_VALUES = 10;

  /** The values of the key's first {@code fields} fields. */
  public record Level(int fields, long distinct, List<TopValue> top) {}

  /**
   * @param share a lower bound; the true share is at most {@code margin} higher
   * @param shard where its latest sampled write went
   */
  public record TopValue(KeyValue key, double share, double margin, @Nullable String shard) {}

  /**
   * @param values the distinct key values that they landed on
   * @param newValues those first seen in the later half of the inserts; null if that is too soon to
   *     tell
   */
  public record Inserts(long count, long values, @Nullable Long newValues, @Nullable Edge edge) {}

  /** From steps of one key, oldest first, and their merged sketch. */
  public static KeyProfile of(KeySketch merged, List<KeySketch> steps, double rate) {
    List<Row> rows =
        Stream.concat(merged.insertSample().rows().stream(), merged.otherSample().rows().stream())
            .toList();
    long values = merged.insertedValues().estimate();
    Edge edge = EdgeFinder.busiestEdge(merged.pattern(), merged.insertSample().rows()).orElse(null);
    return new KeyProfile(
        merged.pattern(),
        merged.writes(),
        rate,
        merged.levels().stream().map(level -> levelOf(level, rows)).toList(),
        new Inserts(merged.inserts(), values, newValues(steps, merged.inserts(), values), edge));
  }

  public Level wholeKey() {
    return levels.get(levels.size() - 1);
  }

  public TopValue heaviest() {
    return wholeKey().top.get(0);
  }

  public double insertRate() {
    return rate * inserts.count / writes;
  }

  public Direction direction(double minShare) {
    return Direction.of(inserts.count, inserts.edge, minShare);
  }

  private static Level levelOf(KeySketch.Level level, List<Row> rows) {
    FrequentValues frequent = level.frequent();
    List<FrequentValues.Value> heaviest = frequent.values().stream().limit(TOP_VALUES).toList();
    Set<Long> wanted =
        heaviest.stream().map(value -> value.key().fingerprint()).collect(Collectors.toSet());
    Map<Long, Row> latest = new HashMap<>();
    for (Row row : rows) {
      long id = row.key().fingerprint(level.fields());
      if (wanted.contains(id)) {
        latest.merge(id, row, (a, b) -> b.time().isAfter(a.time()) ? b : a);
      }
    }
    List<TopValue> top =
        heaviest.stream()
            .map(
                value -> {
                  Row row = latest.get(value.key().fingerprint());
                  return new TopValue(
                      value.key(),
                      frequent.shareOf(value),
                      (double) value.missed() / frequent.total(),
                      row == null ? null : row.shard());
                })
            .toList();
    return new Level(level.fields(), level.distinct().estimate(), top);
  }

  private static @Nullable Long newValues(List<KeySketch> steps, long inserts, long values) {
    List<DistinctCount> earlier = new ArrayList<>();
    long earlierInserts = 0;
    for (KeySketch step : steps) {
      if (earlierInserts + step.inserts() == inserts || 2 * earlierInserts >= inserts) {
        break;
      }
      earlier.add(step.insertedValues());
      earlierInserts += step.inserts();
    }
    return earlierInserts == 0
        ? null
        : Math.max(
            0, values - DistinctCount.merge(DistinctCount.Precision.COARSE, earlier).estimate());
  }
}
