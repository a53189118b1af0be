package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.load.ShardLoad;

/** A shard is hot at a multiple of its peers' usual write rate, or above its capacity. */
public record HotShardRule(ShardLimits limits) {
  public Verdict judge(ShardLoad load, Strictness strictness) {
    Double capacity = limits.capacityOf(load.shard());
    boolean skewed = load.rate() >= limits.skewLine(load) * strictness.scale();
    if (!skewed && (capacity == null || load.rate() <= capacity * strictness.scale())) {
      return load.rate() < limits.minRate() ? Verdict.Not.TOO_FEW_WRITES : Verdict.Not.CLEAR;
    }
    boolean critical =
        capacity == null ? load.rate() >= limits.criticalRate() : load.rate() > capacity;
    return new Verdict.Holds(
        critical ? Severity.CRITICAL : Severity.WARNING,
        new Symptom.HotShard(limits.reading(load)));
  }
}
