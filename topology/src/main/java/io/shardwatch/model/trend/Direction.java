package io.shardwatch.model.trend;

/** Which way new key values move. */
public enum Direction {
  RISING,
  FALLING,
  NONE,
  UNKNOWN
}
