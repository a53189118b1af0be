package io.shardwatch.model.rules;

/** The public alert kinds. */
public enum AlertKind {
  HOT_SHARD,
  HOT_SHARD_FORECAST,
  HOT_KEY,
  MONOTONIC_KEY,
  LOW_CARDINALITY,
  JUMBO_FORECAST,
  PLAN_STALLED,
  CLUSTER_CAPACITY,
  ROUTER_OVERLOAD;

  public boolean isOfShard() {
    return this == HOT_SHARD || this == HOT_SHARD_FORECAST;
  }

  public boolean isOfKey() {
    return compareTo(HOT_KEY) >= 0 && compareTo(JUMBO_FORECAST) <= 0;
  }

  /** Whether it is about neither a shard nor a collection. */
  public boolean isOfTheCluster() {
    return this == CLUSTER_CAPACITY || this == ROUTER_OVERLOAD;
  }
}
