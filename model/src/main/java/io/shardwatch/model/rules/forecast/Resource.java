package io.shardwatch.model.rules.forecast;

import io.shardwatch.model.facts.load.Metric;
import org.jspecify.annotations.Nullable;

/** What a whole cluster can run out of: a metric's capacity, or disk space. */
public enum Resource {
  WRITES,
  WRITE_BYTES,
  READS,
  BUSY_TIME,
  DISK;

  public static Resource of(Metric metric) {
    return valueOf(metric.name());
  }

  /** Null for disk space. */
  public @Nullable Metric metric() {
    return this == DISK ? null : Metric.valueOf(name());
  }
}
