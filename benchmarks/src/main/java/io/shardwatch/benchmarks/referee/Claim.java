package io.shardwatch.benchmarks.referee;

/** What an alert can say that the referee checks. */
public enum Claim {
  SHARD_IS_HOT,
  LONG_HEAT_HAS_AN_ALERT,
  WILL_REACH,
  CAUSE,
  TENANT,
  PLAN_EFFECT,
  PLAN_SPARES_HOT_SHARDS,
  BYTES_MOVED,
  FIXED,
  LOAD_FELL,
  PEERS_ROSE,
  RESOLVED,
  EXECUTION,
  STALLED,
  FIGURES_AGREE,
  CLUSTER_FULL,
  ROUTER_OVERLOADED,
  WHAT_IF,
  /** That the history could be played and ruled on. */
  NO_CRASH
}
