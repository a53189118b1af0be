package io.shardwatch.model.engine.check;

import io.shardwatch.model.plan.ByteGap;
import io.shardwatch.model.rules.Severity;
import org.jspecify.annotations.Nullable;

/** Something wrong with how the bytes are spread, or with the balancer that should spread them. */
public sealed interface Imbalance {
  Severity severity();

  /** Null for the whole cluster. */
  @Nullable String namespace();

  /** What keeps the balancer from evening a collection out. */
  enum Obstacle {
    /** A value that is too large, or a key that is too coarse or rises. */
    THE_KEY,
    OFF_FOR_THE_COLLECTION,
    OFF_FOR_THE_CLUSTER,
    MIGRATIONS_FORBIDDEN,
    FAILURES,
    /** Nothing: ranges are being moved. */
    NONE,
    /** None is known, and yet nothing has moved lately. */
    UNKNOWN
  }

  /** Two shards differ by enough for the balancer to act. */
  record Uneven(String namespace, ByteGap gap, Obstacle obstacle) implements Imbalance {
    @Override
    public Severity severity() {
      return obstacle == Obstacle.NONE ? Severity.INFO : Severity.WARNING;
    }
  }

  /**
   * An unsharded collection that at least doubles its shard's data.
   *
   * @param usualBytes what an average shard holds of all the other collections
   */
  record Unsharded(String namespace, String shard, long bytes, long usualBytes)
      implements Imbalance {
    @Override
    public Severity severity() {
      return Severity.INFO;
    }
  }

  /**
   * @param hasWork whether some collection that it would look after is uneven
   */
  record Off(@Nullable String namespace, boolean hasWork, Obstacle obstacle) implements Imbalance {
    @Override
    public Severity severity() {
      return hasWork ? Severity.WARNING : Severity.INFO;
    }
  }

  record Failing(@Nullable String namespace, BalancerLog.Failures failures) implements Imbalance {
    @Override
    public Severity severity() {
      return Severity.WARNING;
    }
  }
}
