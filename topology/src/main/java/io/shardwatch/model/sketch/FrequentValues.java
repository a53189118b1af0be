package io.shardwatch.model.sketch;

import io.shardwatch.model.event.Operation;
import io.shardwatch.model.key.Abbreviation;
import io.shardwatch.model.key.KeyValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    var merged = new Builder();
    for (FrequentValues part : parts) {
      merged.total += part.total;
      merged.insertedBytes += part.insertedBytes;
      merged.floor += part.floor;
    }
    for (FrequentValues part : parts) {
      for (Value value : part.values) {
        Counter counter =
            merged.counters.computeIfAbsent(
                value.id, id -> new Counter(id, value.key, merged.floor));
        // For this part, the value's own margin replaces the floor.
        counter.missed += value.missed - part.floor;
        counter.writes += value.writes;
        counter.inserts += value.inserts;
        counter.deletes += value.deletes;
        counter.insertedBytes += value.insertedBytes;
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
    private static final Comparator<Counter> MOST_POSSIBLE_FIRST =
        Comparator.<Counter>comparingLong(counter -> -counter.atMost())
            .thenComparingLong(counter -> counter.id);

    private final Map<Long, Counter> counters = new HashMap<>();
    private long total;
    private long insertedBytes;
    private long floor;

    public void add(long id, KeyValue key, Operation operation, int bytes) {
      Counter counter = counters.get(id);
      if (counter == null) {
        if (counters.size() >= 2 * WORKING_CAPACITY) {
          evictTo(WORKING_CAPACITY);
        }
        counter = new Counter(id, Abbreviation.of(key), floor);
        counters.put(id, counter);
      }
      total++;
      counter.writes++;
      if (operation == Operation.INSERT) {
        counter.inserts++;
        counter.insertedBytes += bytes;
        insertedBytes += bytes;
      } else if (operation == Operation.DELETE) {
        counter.deletes++;
      }
    }

    public FrequentValues build() {
      evictTo(CAPACITY);
      return new FrequentValues(
          total,
          insertedBytes,
          floor,
          counters.values().stream()
              .map(Counter::toValue)
              .sorted(
                  Comparator.<Value>comparingLong(value -> -value.writes)
                      .thenComparingLong(Value::id))
              .toList());
    }

    private void evictTo(int size) {
      if (counters.size() > size) {
        List<Counter> ranked = new ArrayList<>(counters.values());
        ranked.sort(MOST_POSSIBLE_FIRST);
        floor = Math.max(floor, ranked.get(size).atMost());
        ranked.subList(size, ranked.size()).forEach(counter -> counters.remove(counter.id));
      }
    }
  }

  private static final class Counter {
    private final long id;
    private final KeyValue key;
    private long missed;
    private long writes;
    private long inserts;
    private long deletes;
    private long insertedBytes;

    Counter(long id, KeyValue key, long missed) {
      this.id = id;
      this.key = key;
      this.missed = missed;
    }

    long atMost() {
      return writes + missed;
    }

    Value toValue() {
      return new Value(id, key, writes, missed, inserts, deletes, insertedBytes);
    }
  }
}
