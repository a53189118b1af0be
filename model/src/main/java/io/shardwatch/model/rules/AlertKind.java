package io.shardwatch.model.rules;

/** The public alert kinds. */
public enum AlertKind {
  HOT_SHARD,
  HOT_SHARD_FORECAST,
  HOT_KEY,
  MONOTONIC_KEY,
  LOW_CARDINALITY,
  JUMBO_FORECAST,
  PLAN_STALLED;

  public boolean isOfShard() {
    return this == HOT_SHARD || this == HOT_SHARD_FORECAST;
  }

  public boolean isOfKey() {
    return !isOfShard() && this != PLAN_STALLED;
  }
}
