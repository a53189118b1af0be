package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.Sorting;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.Arrays;
import java.util.List;

/**
 * The heaviest values of a stream, by Space-Saving with batched eviction.
 *
 * <p>A listed value's true count lies between {@code writes} and {@code writes + missed}. Both
 * {@code missed} and the count of any value not listed are at most {@code floor}, which is at most
 * {@code total / (CAPACITY + 1)}. The bounds hold through any number of merges.
 *
 * @param values heaviest first
 */
public record FrequentValues(long total, long insertedBytes, long floor, List<Value> values) {
  public static final int CAPACITY = 128;

  /** Counting in more room than is stored keeps a value of 0.2% in sight among countless others. */
  private static final int WORKING_CAPACITY = 512;

  /** Inserts, deletes and bytes are those among the {@code writes} that were seen. */
  public record Value(
      long id,
      KeyValue key,
      long writes,
      long missed,
      long inserts,
      long deletes,
      long insertedBytes) {}

  public static FrequentValues merge(List<FrequentValues> parts) {
    var merged = new Builder(1 + parts.stream().mapToInt(part -> part.values.size()).sum());
    for (FrequentValues part : parts) {
      merged.total += part.total;
      merged.insertedBytes += part.insertedBytes;
      merged.floor += part.floor;
    }
    for (FrequentValues part : parts) {
      for (Value value : part.values) {
        int row = merged.counters.rowOf(value.id);
        // For this part, the value's own margin replaces the floor.
        merged.counters.add(
            row < 0 ? merged.counters.start(value.id, value.key, merged.floor) : row,
            value.writes,
            value.missed - part.floor,
            value.inserts,
            value.deletes,
            value.insertedBytes);
      }
    }
    return merged.build();
  }

  /** The share that a value holds for certain, so that no value is blamed for others' writes. */
  public double shareOf(Value value) {
    return (double) value.writes / total;
  }

  /** Counts in at most twice the working capacity. */
  public static final class Builder {
    private final Counters counters;
    private long total;
    private long insertedBytes;
    private long floor;

    /** Starts small, since most collections write few values in a slice. */
    public Builder() {
      this(4);
    }

    private Builder(int expected) {
      counters = new Counters(expected);
    }

    public void add(long id, KeyValue key, Operation operation, int bytes) {
      int row = counters.rowOf(id);
      if (row < 0) {
        if (counters.size() >= 2 * WORKING_CAPACITY) {
          evictTo(WORKING_CAPACITY);
        }
        row = counters.start(id, Abbreviation.of(key), floor);
      }
      int inserts = operation == Operation.INSERT ? 1 : 0;
      long inserted = (long) inserts * bytes;
      counters.add(row, 1, 0, inserts, operation == Operation.DELETE ? 1 : 0, inserted);
      total++;
      insertedBytes += inserted;
    }

    public FrequentValues build() {
      evictTo(CAPACITY);
      var values = new Value[counters.size()];
      Arrays.setAll(values, counters::valueAt);
      List<Value> byId = Sorting.by(Arrays.asList(values), Value::id);
      return new FrequentValues(
          total, insertedBytes, floor, Sorting.by(byId, value -> -value.writes));
    }

    private void evictTo(int size) {
      if (counters.size() > size) {
        floor = Math.max(floor, counters.keep(size));
      }
    }
  }
}
