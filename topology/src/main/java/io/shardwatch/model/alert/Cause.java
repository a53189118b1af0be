package io.shardwatch.model.alert;

/** Why a shard takes more than its share. */
public enum Cause {
  HOT_KEY,
  MONOTONIC_KEY,
  LOW_CARDINALITY,
  HOT_RANGE,
  UNSHARDED_COLLECTION
}
