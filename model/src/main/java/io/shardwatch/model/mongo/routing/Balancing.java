package io.shardwatch.model.mongo.routing;

/** Whether the balancer looks after a collection. */
public enum Balancing {
  ON,
  OFF_FOR_THE_COLLECTION,
  OFF_FOR_THE_CLUSTER,
  /** {@code setAllowMigrations: false} stops the balancer, and moves by hand too. */
  MIGRATIONS_FORBIDDEN,
  UNKNOWN;

  /** Whether it stays off once a plan has run. Forbidden migrations must be allowed for that. */
  public boolean isOff() {
    return this == OFF_FOR_THE_COLLECTION || this == OFF_FOR_THE_CLUSTER;
  }
}
