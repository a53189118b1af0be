package io.shardwatch.model.trend;

import org.jspecify.annotations.Nullable;

/** Which way new key values move. */
public enum Direction {
  RISING,
  FALLING,
  NONE,
  UNKNOWN;

  /** Fewer than this say nothing about where inserts go. */
  public static final int MIN_INSERTS = 50;

  /** Of the whole key: an edge inside a prefix does not count. */
  public static Direction of(long inserts, @Nullable Edge edge, double minShare) {
    if (inserts < MIN_INSERTS) {
      return UNKNOWN;
    }
    return edge != null && edge.prefix().size() == 0 && edge.share() >= minShare
        ? edge.direction()
        : NONE;
  }
}
