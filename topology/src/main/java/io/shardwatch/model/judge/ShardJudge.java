package io.shardwatch.model.judge;

import io.shardwatch.model.alert.AlertBook;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.rules.ClusterLoad;
import io.shardwatch.model.rules.Diagnosis;
import io.shardwatch.model.rules.HotShardRule;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.ShardLoad;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Applies the hot shard rule to every shard, once a slice. */
final class ShardJudge {
  private final ShardLimits limits;
  private final KeyJudge keys;
  private final AlertBook alerts;

  ShardJudge(ShardLimits limits, KeyJudge keys, AlertBook alerts) {
    this.limits = limits;
    this.keys = keys;
    this.alerts = alerts;
  }

  void judge(long now, ClusterShape shape, ClusterLoad load) {
    if (load.seconds() < limits.windowSeconds()) {
      return;
    }
    HotShardRule.Diagnoser diagnoser =
        (shard, overPeers) ->
            Diagnosis.largestExcess(shard, load, overPeers)
                .map(
                    excess ->
                        keys.diagnose(
                            shard.shard(),
                            excess.getKey(),
                            excess.getValue(),
                            now,
                            limits.windowSeconds(),
                            shape));
    var rule = new HotShardRule(limits);
    Set<String> removed = new TreeSet<>(alerts.subjects(AlertKind.HOT_SHARD));
    for (ShardLoad shard : ShardLoad.of(shape, load.ratesByShard())) {
      removed.remove(shard.shard());
      alerts.observe(
          AlertKind.HOT_SHARD,
          shard.shard(),
          now,
          scale -> {
            Verdict verdict = rule.judge(shard, scale, diagnoser);
            return verdict instanceof Verdict.Not && load.hasBlindSpot()
                ? Verdict.Not.UNKNOWN
                : verdict;
          });
    }
    removed.forEach(
        shard ->
            alerts.observe(
                AlertKind.HOT_SHARD,
                shard,
                now,
                scale -> shape.shards().isEmpty() ? Verdict.Not.UNKNOWN : Verdict.Not.CLEAR));
  }

  Status.State stateOf(ClusterShape shape, ClusterLoad load) {
    if (load.seconds() < limits.windowSeconds() || shape.shards().isEmpty()) {
      return Status.State.WARMING_UP;
    }
    if (load.hasBlindSpot()) {
      return Status.State.WRITES_MISSING;
    }
    return load.ratesByShard().values().stream().allMatch(rate -> rate < limits.minRate())
        ? Status.State.TOO_FEW_WRITES
        : Status.State.WATCHING;
  }

  List<Status.ShardRate> statuses(ClusterShape shape, ClusterLoad load) {
    return ShardLoad.of(shape, load.ratesByShard()).stream()
        .map(shard -> new Status.ShardRate(shard.shard(), shard.rate(), shard.hotLine(limits)))
        .toList();
  }
}
