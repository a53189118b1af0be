package io.shardwatch.connectors.stored;

/** A token bucket whose tokens are seconds. It allows a burst, and refills as time passes. */
final class Budget {
  private final long burstSeconds;

  /** When the bucket will be full again. */
  private double fullAt = Double.NEGATIVE_INFINITY;

  Budget(long burstSeconds) {
    this.burstSeconds = burstSeconds;
  }

  boolean isSpent(long now) {
    return fullAt - now >= burstSeconds;
  }

  void charge(long now, double seconds) {
    fullAt = Math.max(fullAt, (double) now) + seconds;
  }
}
