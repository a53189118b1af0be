package io.shardwatch.model.mongo.polls;

import io.shardwatch.model.Slices;

/**
 * One server's running totals for a collection's reads, or for its writes.
 *
 * @param longOperations those that took {@link #LONG_MICROS} or more
 * @param shortMicros the time of the others, each rounded down to its bucket of the histogram
 */
public record Latency(long operations, long micros, long longOperations, long shortMicros) {
  /** The last bound of MongoDB's histogram that is within a slice. */
  public static final long LONG_MICROS = 1 << 23;

  private static final long SLICE_MICROS = Slices.SECONDS * 1_000_000L;

  /** An operation's usual time, as a multiple of the lower bound of its bucket. */
  private static final double ROUNDED_DOWN_BY = 1.25;

  /** Whether the totals have started again since then. */
  boolean isBelow(Latency earlier) {
    return operations < earlier.operations || micros < earlier.micros;
  }

  /**
   * MongoDB books all of an operation's time when it ends. So that an hour does not land in one
   * slice, a long operation counts for one slice at most.
   */
  long microsSince(Latency earlier) {
    long all = micros - earlier.micros;
    long ended = longOperations - earlier.longOperations;
    long others = Math.round(ROUNDED_DOWN_BY * Math.max(0, shortMicros - earlier.shortMicros));
    return ended <= 0 ? all : Math.min(all, others + ended * SLICE_MICROS);
  }
}
