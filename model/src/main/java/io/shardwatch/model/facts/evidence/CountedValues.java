package io.shardwatch.model.facts.evidence;

import com.carrotsearch.hppc.LongHashSet;
import io.shardwatch.model.summary.sketch.DistinctCount;
import io.shardwatch.model.summary.sketch.FrequentValues;
import io.shardwatch.model.summary.sketch.KeySketch;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a key's values from its sketches, which have counted every write. */
final class CountedValues {
  /** Nearly every row is none of the heaviest, and an empty slot says so soonest. */
  private static final int MOSTLY_EMPTY = 16 * KeyProfile.TOP_VALUES;

  private CountedValues() {}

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
