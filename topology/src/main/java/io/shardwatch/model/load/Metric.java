package io.shardwatch.model.load;

/** The kinds of load that heat a shard. Each is a rate. */
public enum Metric {
  /** Documents a second, from the change stream. */
  WRITES,
  /** Bytes a second, from the change stream. */
  WRITE_BYTES,
  /** Operations a second, polled. */
  READS,
  /** Seconds of reads and writes a second, polled. */
  BUSY_TIME
}
