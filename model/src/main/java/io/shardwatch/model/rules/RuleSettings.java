package io.shardwatch.model.rules;

import io.shardwatch.model.Slices;
import io.shardwatch.model.rules.forecast.ForecastLimits;
import java.util.List;
import java.util.Map;

/**
 * Every number that decides an alert.
 *
 * @param overrides applied in order, so that a later one wins
 * @param joinedFields for key fields that hold the same tenants, the one name that they go by
 * @param mutes those given while the monitor runs
 */
public record RuleSettings(
    Debounce debounce,
    ShardLimits shards,
    ForecastLimits forecast,
    KeyLimits keys,
    List<CollectionOverride> overrides,
    Map<String, String> joinedFields,
    List<Mute> mutes) {

  public RuleSettings(
      Debounce debounce,
      ShardLimits shards,
      ForecastLimits forecast,
      KeyLimits keys,
      List<CollectionOverride> overrides,
      Map<String, String> joinedFields) {
    this(debounce, shards, forecast, keys, overrides, joinedFields, List.of());
  }

  private static final long SKETCH_HOLD_SECONDS = 30;

  public static final RuleSettings DEFAULT =
      new RuleSettings(
          Debounce.DEFAULT,
          ShardLimits.DEFAULT,
          ForecastLimits.DEFAULT,
          KeyLimits.DEFAULT,
          List.of(),
          Map.of());

  public RuleSettings withCapacities(Map<String, Double> capacities) {
    return with(shards.withCapacities(capacities));
  }

  public RuleSettings with(ShardLimits other) {
    return new RuleSettings(debounce, other, forecast, keys, overrides, joinedFields);
  }

  public RuleSettings with(Debounce other) {
    return new RuleSettings(other, shards, forecast, keys, overrides, joinedFields);
  }

  /** With the shard window and the key window both that long. */
  public RuleSettings withWindowsOf(long seconds) {
    return new RuleSettings(
        debounce,
        new ShardLimits(
            seconds, shards.hotRatio(), shards.criticalWrites(), shards.lines(), shards.metric()),
        forecast,
        new KeyLimits(
            seconds,
            keys.minWrites(),
            keys.minRate(),
            keys.fixedShare(),
            keys.valuesPerShard(),
            keys.warningLoad(),
            keys.jumbo()),
        overrides,
        joinedFields);
  }

  public KeyLimits keysOf(String namespace) {
    KeyLimits limits = keys;
    for (CollectionOverride override : overrides) {
      if (override.collections().matches(namespace)) {
        limits = override.limits().apply(limits);
      }
    }
    return limits;
  }

  public RuleSettings withMutes(List<Mute> given) {
    return new RuleSettings(debounce, shards, forecast, keys, overrides, joinedFields, given);
  }

  public boolean mutes(Finding finding, long now) {
    return overrides.stream()
            .anyMatch(override -> override.mutes(finding.kind(), finding.namespace(), now))
        || mutes.stream().anyMatch(mute -> mute.overlaps(now, now) && mute.covers(finding));
  }

  /**
   * For how long a fold may hold sketches back. Each key rule must get whole steps, and the shard
   * window must still show a hot shard's keys.
   */
  public long sketchHoldSeconds() {
    boolean fits =
        keys.stepSeconds() % SKETCH_HOLD_SECONDS == 0
            && shards.windowSeconds() >= 2 * SKETCH_HOLD_SECONDS;
    return fits ? SKETCH_HOLD_SECONDS : Slices.SECONDS;
  }
}
