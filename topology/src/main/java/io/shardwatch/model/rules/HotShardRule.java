package io.shardwatch.model.rules;

import io.shardwatch.model.alert.Severity;
import io.shardwatch.model.alert.Verdict;

/** A shard is hot at a multiple of its peers' mean write rate, or above its capacity. */
public record HotShardRule(ShardLimits limits, ClusterLoad cluster, Diagnosis.Source diagnoses) {
  /** Closer to its peers than this, a shard has no excess to speak of, only a load. */
  private static final double SKEWED_FROM = 1.1;

  public Verdict judge(ShardLoad load, double limitScale) {
    Double capacity = limits.capacityOf(load.shard());
    boolean skewed = load.rate() >= load.skewLine(limits) * limitScale;
    if (!skewed && (capacity == null || load.rate() <= capacity * limitScale)) {
      return load.rate() < limits.minRate() ? Verdict.Not.TOO_FEW_WRITES : Verdict.Not.CLEAR;
    }
    boolean critical =
        capacity == null ? load.rate() >= limits.criticalRate() : load.rate() > capacity;
    Diagnosis diagnosis =
        diagnoses.of(
            Diagnosis.Excess.largest(load, cluster, load.rate() > SKEWED_FROM * load.peerRate())
                .orElseThrow());
    return new Verdict.Holds(
        diagnosis.toFinding(
            critical ? Severity.CRITICAL : Severity.WARNING,
            load.shard(),
            load.describe(limits),
            load.figures(limits),
            null));
  }
}
