package io.shardwatch.model.load;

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

  public boolean isPolled() {
    return this == READS || this == BUSY_TIME;
  }
}
