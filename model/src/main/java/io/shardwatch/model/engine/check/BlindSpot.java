package io.shardwatch.model.engine.check;

/** What a check could not judge, by the reason. */
public enum BlindSpot {
  /** A replica set has no shards to compare, and no keys. */
  NO_SHARDS,
  STREAM_STALLED,
  STREAM_TOO_BUSY,
  /** Many writes could not be routed or read. */
  WRITES_MISSING,
  TOO_FEW_WRITES,
  BALANCER_LOG,
  OUT_OF_TIME,
  NO_SIZES,
  NO_SAMPLE,
  TOO_FEW_DOCUMENTS,
  /** Its {@code _id}s are no ObjectIds, and there were too few inserts. */
  NO_INSERT_ORDER
}
