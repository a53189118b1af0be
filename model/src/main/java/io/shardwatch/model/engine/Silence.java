package io.shardwatch.model.engine;

/** What it means when a feed jumps ahead, with neither writes nor heartbeats between. */
public enum Silence {
  /** Whoever runs the connector declares each gap, so the cluster was idle. */
  IS_NO_WRITES,
  /** The connector may have skipped that time. */
  MAY_BE_A_GAP
}
