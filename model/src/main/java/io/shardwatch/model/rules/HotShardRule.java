package io.shardwatch.model.rules;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.ShardLoad;

/** A shard is hot at a multiple of its peers' usual rate, or above its capacity. */
public record HotShardRule(ShardLimits limits) {
  public Verdict judge(ShardLoad load, Strictness strictness) {
    Double capacity = limits.capacityOf(load.shard());
    boolean skewed = load.rate() >= limits.skewLine(load) * strictness.scale();
    if (!skewed && (capacity == null || load.rate() <= capacity * strictness.scale())) {
      return load.rate() < limits.minRate() ? Verdict.Not.TOO_FEW_WRITES : Verdict.Not.CLEAR;
    }
    Symptom.Reading reading = limits.reading(load);
    return new Verdict.Holds(
        isCritical(reading, Strictness.TO_FIRE) ? Severity.CRITICAL : Severity.WARNING,
        new Symptom.HotShard(reading));
  }

  public boolean isCritical(Symptom.Reading reading, Strictness strictness) {
    Double capacity = reading.capacity();
    return capacity == null
        ? reading.rate() >= limits.in(reading.metric()).criticalRate() * strictness.scale()
        : reading.rate() > capacity * strictness.scale();
  }
}
