package io.shardwatch.model.engine.review;

/** Whether the cluster has what a plan needs. */
public enum Readiness {
  OK,
  FAILED,
  NOT_CHECKED
}
