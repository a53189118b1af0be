package io.shardwatch.connectors.stored;

import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.polls.Work;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * What this process has read of each collection. MongoDB books it like anyone's reads, so the load
 * poller takes it off again. It is static because Connect's tasks share nothing else.
 */
final class OwnReads {
  /** A shard books the opening of a cursor, each fetch, and the reading of its sizes. */
  private static final int OPERATIONS_PER_READ = 3;

  private static final Map<String, Work> ENDED = new ConcurrentHashMap<>();

  private record Running(String namespace, long startNanos) {
    Work soFar() {
      long micros = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startNanos);
      return new Work(OPERATIONS_PER_READ, micros, 0, 0);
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
      if (ENDED.size() >= Limits.COLLECTIONS) {
        ENDED.clear();
      }
      ENDED.merge(running.namespace, running.soFar(), Work::plus);
      RUNNING.remove(running);
    }
  }

  /** Running totals of the reads that have ended, by collection. */
  static Map<String, Work> ended() {
    return new HashMap<>(ENDED);
  }

  /** A running total, with the reads that are under way. */
  static Work spentOn(String namespace) {
    return RUNNING.stream()
        .filter(read -> read.namespace.equals(namespace))
        .map(Running::soFar)
        .reduce(Work.NONE, Work::plus)
        .plus(ENDED.getOrDefault(namespace, Work.NONE));
  }
}
