package io.shardwatch.model.plan;

/** What a plan does, from the mildest on. */
public enum Remedy implements Cure {
  WAIT_FOR_BALANCER,
  SPLIT,
  MOVE_RANGES,
  MOVE_COLLECTION,
  REFINE,
  RESHARD,
  SHARD,

  /** Places the empty range of a tenant that is still to come. */
  PRE_SPLIT,

  /** Gives a tenant shards of its own. */
  ISOLATE
}
