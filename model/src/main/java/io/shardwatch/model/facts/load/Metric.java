package io.shardwatch.model.facts.load;

import io.shardwatch.model.Labels;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The kinds of load that heat a shard. Each is a rate, and comes after those that it can follow
 * from.
 */
public enum Metric {
  /** Documents a second, from the change stream. */
  WRITES,
  /** Bytes a second, from the change stream. */
  WRITE_BYTES,
  /** Operations a second, polled. */
  READS,
  /** Seconds of reads and writes a second, polled. */
  BUSY_TIME;

  /** By its public name. */
  public static Optional<Metric> named(String label) {
    return Stream.of(values()).filter(metric -> Labels.of(metric).equals(label)).findFirst();
  }

  public boolean isPolled() {
    return this == READS || this == BUSY_TIME;
  }
}
