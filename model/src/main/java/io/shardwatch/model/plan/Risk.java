package io.shardwatch.model.plan;

/** What a person should know before pasting a plan. */
public enum Risk {
  /** The new key has fields that the filters of the application's writes may lack. */
  WRITES_MAY_FAIL,
  /** The same, but a unique index or the known filters show that the writes carry those fields. */
  UNSEEN_WRITES_MAY_FAIL,
  /** Updates may change a field that the key gains. */
  FIELD_MAY_CHANGE,
  /** Updates change a field that the key keeps, and their filters will need the new fields. */
  KEY_IS_UPDATED,
  /** Only stored documents have shown that a new key field has enough values. */
  FIELD_UNSEEN,
  /** No bounds can be given in the new fields until the writes show them. */
  MOVES_FOLLOW,
  /** Under a default collation, a filter on a hashed or a text field of the key names no shard. */
  DEFAULT_COLLATION,
  /** {@code $merge} needs the new fields, and {@code $out} an unsharded collection. */
  AGGREGATIONS_MAY_FAIL,
  /** The application sets {@code _id}, which MongoDB keeps unique only within a shard. */
  IDS_MAY_REPEAT,
  /** A write that is running while its collection becomes sharded can fail. */
  INTERRUPTS_WRITES,
  INDEXES_UNKNOWN,
  /** No queries are known, so some may go to every shard under the new key. */
  QUERIES_MAY_SCATTER,
  COPIES_THE_COLLECTION,
  /** Each migration loads two shards, and pauses writes as it commits. */
  MOVES_ADD_LOAD,
  /** A split reads the chunk to find its middle. */
  SPLITS_A_CHUNK,
  /** Nothing is traded back, so the balancer may undo the moves. */
  SIZES_UNKNOWN,
  PINNED,

  /** The script only makes zones. */
  MOVED_BY_THE_BALANCER,
  BALANCER_OFF,
  /** The script stops until the collection's migrations are allowed. */
  MIGRATIONS_FORBIDDEN,
  /** The bytes stay so uneven that the balancer goes on moving ranges of its own choice. */
  BALANCER_AT_WORK,
  STAYS_HOT,
  /** A new key spreads the load over all shards, and one of them is hot or heating. */
  ADDS_TO_A_HOT_SHARD,
  /** The plan is for a sharded cluster that does not exist yet. */
  NO_CLUSTER_YET;

  /** Whether a one-way step must wait until a person has ruled this out. */
  boolean needsConfirmation() {
    return this == WRITES_MAY_FAIL
        || this == FIELD_MAY_CHANGE
        || this == KEY_IS_UPDATED
        || this == FIELD_UNSEEN
        || this == DEFAULT_COLLATION;
  }
}
