package io.shardwatch.model.mongo.polls;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Operations, and the time that they took. A write of many documents is one operation. */
public record Work(long reads, long readMicros, long writes, long writeMicros) {
  public static final Work NONE = new Work(0, 0, 0, 0);

  /**
   * Ranks collections by their share of the operations or of the time, whichever is larger.
   *
   * @param byCollection and then by shard
   */
  public static <T> List<String> busiestFirst(
      Map<String, Map<String, T>> byCollection,
      ToDoubleFunction<T> operations,
      ToDoubleFunction<T> time) {
    Map<String, Double> shares = new TreeMap<>();
    for (ToDoubleFunction<T> measure : List.of(operations, time)) {
      double all =
          byCollection.values().stream()
              .flatMap(byShard -> byShard.values().stream())
              .mapToDouble(measure)
              .sum();
      byCollection.forEach(
          (namespace, byShard) ->
              shares.merge(
                  namespace,
                  all == 0 ? 0 : byShard.values().stream().mapToDouble(measure).sum() / all,
                  Math::max));
    }
    return shares.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .toList();
  }

  public Work plus(Work other) {
    return new Work(
        reads + other.reads,
        readMicros + other.readMicros,
        writes + other.writes,
        writeMicros + other.writeMicros);
  }

  long operations() {
    return reads + writes;
  }

  public long micros() {
    return readMicros + writeMicros;
  }

  Work times(double factor) {
    return new Work(
        Math.round(reads * factor),
        Math.round(readMicros * factor),
        Math.round(writes * factor),
        Math.round(writeMicros * factor));
  }

  Work withoutReads() {
    return new Work(0, 0, writes, writeMicros);
  }
}
