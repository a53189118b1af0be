package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.key.KeyValue;

/**
 * How much is stored under one key value.
 *
 * @param value before hashing, up to the first field of which the sample has only the hash
 * @param margin the true size is within this of {@code bytes}
 */
public record ValueSize(
    KeyValue value, KeyValue position, double bytes, double margin, Basis basis) {

  /** Where a size comes from. */
  public enum Basis {
    SAMPLED,
    MEASURED,
    /** Measured up to a limit, so that there may be far more than the margin allows. */
    AT_LEAST
  }

  /** The size to decide by. A sample's estimate may be high by chance, so it loses its margin. */
  public double firmBytes() {
    return basis == Basis.SAMPLED ? Math.max(0, bytes - margin) : bytes;
  }
}
