package io.shardwatch.connectors.stored;

import io.shardwatch.model.Limits;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The time that this process has spent reading each collection. MongoDB books it like anyone's, so
 * the load poller takes it off again. It is static because Connect's tasks share nothing else.
 */
final class OwnReads {
  private static final Map<String, Long> MICROS = new ConcurrentHashMap<>();

  private record Running(String namespace, long startNanos) {
    long micros() {
      return TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startNanos);
    }
  }

  private static final Queue<Running> RUNNING = new ConcurrentLinkedQueue<>();

  private OwnReads() {}

  static <T> T timed(Watched collection, Supplier<T> read) {
    var running = new Running(collection.namespace(), System.nanoTime());
    RUNNING.add(running);
    try {
      return read.get();
    } finally {
      if (MICROS.size() >= Limits.COLLECTIONS) {
        MICROS.clear();
      }
      MICROS.merge(running.namespace, running.micros(), Long::sum);
      RUNNING.remove(running);
    }
  }

  /** Running totals of the reads that have ended, by collection. */
  static Map<String, Long> endedMicros() {
    return new HashMap<>(MICROS);
  }

  /** A running total, with the reads that are under way. */
  static long spentMicros(String namespace) {
    long underWay =
        RUNNING.stream()
            .filter(read -> read.namespace.equals(namespace))
            .mapToLong(Running::micros)
            .sum();
    return underWay + MICROS.getOrDefault(namespace, 0L);
  }
}
