package io.shardwatch.model.facts.trend;

/** Which way new key values move. */
public enum Direction {
  RISING,
  FALLING,
  NONE,
  UNKNOWN;

  /** Fewer than this say nothing about where inserts go. */
  public static final int MIN_INSERTS = 50;
}
