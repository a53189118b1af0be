package io.shardwatch.model.rules;

import io.shardwatch.model.alert.Debounce;

/** Every number that decides an alert. */
public record RuleSettings(Debounce debounce, ShardLimits shards, KeyLimits keys) {
  public static final RuleSettings DEFAULT =
      new RuleSettings(Debounce.DEFAULT, ShardLimits.DEFAULT, KeyLimits.DEFAULT);
}
