package io.shardwatch.model.facts.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import com.carrotsearch.hppc.LongHashSet;
import io.shardwatch.model.summary.sketch.DistinctCount;
import io.shardwatch.model.summary.sketch.FrequentValues;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a key's values from its sketches, which have counted every write. */
final class CountedValues {
  /** Nearly every row is none of the heaviest, and an empty slot says so soonest. */
  private static final int MOSTLY_EMPTY = 16 * KeyProfile.TOP_VALUES;

  /** A lighter value has so few rows that each would have to stand for too much. */
  private static final double HEAVY_SHARE = 0.05;

  private CountedValues() {}

  /**
   * Weighs a sample anew, so that each heavy value has the writes that were counted for it, and the
   * other rows share the rest.
   */
  static List<Point> corrected(List<Point> sample, KeySketch.Level level) {
    FrequentValues frequent = level.frequent();
    Map<Long, Long> counted = new HashMap<>();
    frequent.values().stream()
        .takeWhile(value -> frequent.shareOf(value) >= HEAVY_SHARE)
        .forEach(value -> counted.put(value.key().fingerprint(), value.writes()));
    if (counted.isEmpty()) {
      return sample;
    }
    Function<Point, Optional<Long>> heavyValueOf =
        point ->
            Optional.of(point.row().key().fingerprint(level.fields())).filter(counted::containsKey);
    Map<Optional<Long>, Double> sampled =
        sample.stream().collect(groupingBy(heavyValueOf, summingDouble(Point::writes)));
    long rest =
        frequent.total()
            - sampled.keySet().stream().flatMap(Optional::stream).mapToLong(counted::get).sum();
    return sample.stream()
        .map(
            point -> {
              Optional<Long> value = heavyValueOf.apply(point);
              double factor =
                  value.map(counted::get).orElse(rest) / requireNonNull(sampled.get(value));
              return new Point(point.position(), point.row(), factor * point.writes());
            })
        .toList();
  }

  static KeyProfile.Level level(KeySketch.Level level, List<Row> rows) {
    FrequentValues frequent = level.frequent();
    List<FrequentValues.Value> heaviest =
        frequent.values().stream().limit(KeyProfile.TOP_VALUES).toList();
    var wanted = new LongHashSet(MOSTLY_EMPTY);
    heaviest.forEach(value -> wanted.add(value.key().fingerprint()));
    Map<Long, Row> latest = new HashMap<>();
    for (Row row : rows) {
      long id = row.key().fingerprint(level.fields());
      if (wanted.contains(id)) {
        latest.merge(id, row, (a, b) -> b.time().isAfter(a.time()) ? b : a);
      }
    }
    List<KeyProfile.TopValue> top = new ArrayList<>();
    for (FrequentValues.Value value : heaviest) {
      Row row = latest.get(value.key().fingerprint());
      top.add(
          new KeyProfile.TopValue(
              value.key(),
              frequent.shareOf(value),
              (double) value.missed() / frequent.total(),
              row == null ? null : row.shard()));
    }
    return new KeyProfile.Level(level.fields(), level.distinct().estimate(), List.copyOf(top));
  }

  /** The inserted values that the earlier half of the steps lacks; null with only one step. */
  static @Nullable Long newValues(List<KeySketch> steps, long inserts, long values) {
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

  static double largestByteShare(FrequentValues frequent) {
    long largest =
        frequent.values().stream()
            .filter(value -> value.inserts() > 2)
            .mapToLong(FrequentValues.Value::insertedBytes)
            .max()
            .orElse(0);
    return (double) largest / Math.max(1, frequent.insertedBytes());
  }
}
