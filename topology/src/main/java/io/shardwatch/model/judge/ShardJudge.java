package io.shardwatch.model.judge;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.AlertBook;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.alert.Verdict;
import io.shardwatch.model.forecast.LoadHistory;
import io.shardwatch.model.rules.ClusterLoad;
import io.shardwatch.model.rules.Diagnosis;
import io.shardwatch.model.rules.ForecastRule;
import io.shardwatch.model.rules.HotShardRule;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.ShardLoad;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Judges every shard's level once a slice, and its trend once a minute. */
final class ShardJudge {
  private final RuleSettings settings;
  private final ShardLimits limits;
  private final KeyJudge keys;
  private final AlertBook alerts;
  private final Histories histories;

  ShardJudge(RuleSettings settings, KeyJudge keys, AlertBook alerts, Shelves shelves) {
    this.settings = settings;
    this.limits = settings.shards();
    this.keys = keys;
    this.alerts = alerts;
    this.histories = new Histories(shelves);
  }

  void judge(Moment moment) {
    if (moment.load().seconds() < limits.windowSeconds()) {
      return;
    }
    List<ShardLoad> loads = ShardLoad.of(moment.shape(), moment.load().ratesByShard());
    loads.forEach(load -> histories.notePeak(load, moment.now()));
    Diagnosis.Source diagnoses = excess -> keys.diagnose(excess, moment);
    observe(
        AlertKind.HOT_SHARD,
        moment,
        loads,
        new HotShardRule(limits, moment.load(), diagnoses)::judge);
    if (moment.now() % LoadHistory.SAMPLE_SECONDS == 0) {
      var rule =
          new ForecastRule(
              settings, moment.load(), histories.add(moment, loads), diagnoses, moment.now());
      observe(
          AlertKind.HOT_SHARD_FORECAST,
          moment,
          loads,
          (load, scale) ->
              rule.judge(
                  load,
                  moment.shape().newcomers().contains(load.shard()),
                  alerts.isFiring(AlertKind.HOT_SHARD, load.shard()),
                  scale));
    }
  }

  void bridge(long from, long until) {
    histories.bridge(from, until + limits.windowSeconds() - Slices.SECONDS);
  }

  private void observe(
      AlertKind kind,
      Moment moment,
      List<ShardLoad> loads,
      BiFunction<ShardLoad, Double, Verdict> rule) {
    boolean blind = moment.load().hasBlindSpot();
    Set<String> removed = new TreeSet<>(alerts.subjects(kind));
    for (ShardLoad load : loads) {
      removed.remove(load.shard());
      alerts.observe(
          kind,
          load.shard(),
          moment.now(),
          scale -> {
            Verdict verdict = rule.apply(load, scale);
            return verdict instanceof Verdict.Not && blind
                ? Verdict.Not.UNKNOWN
                : settings.unlessMuted(kind, moment.now(), verdict);
          });
    }
    removed.forEach(
        shard ->
            alerts.observe(
                kind,
                shard,
                moment.now(),
                scale -> loads.isEmpty() ? Verdict.Not.UNKNOWN : Verdict.Not.CLEAR));
  }

  Status.State stateOf(Moment moment) {
    ClusterLoad load = moment.load();
    if (load.seconds() < limits.windowSeconds() || moment.shape().shards().isEmpty()) {
      return Status.State.WARMING_UP;
    }
    if (load.hasBlindSpot()) {
      return Status.State.WRITES_MISSING;
    }
    return load.ratesByShard().values().stream().allMatch(rate -> rate < limits.minRate())
        ? Status.State.TOO_FEW_WRITES
        : Status.State.WATCHING;
  }

  List<Status.ShardRate> statuses(Moment moment) {
    return ShardLoad.of(moment.shape(), moment.load().ratesByShard()).stream()
        .map(
            shard ->
                new Status.ShardRate(
                    shard.shard(),
                    shard.rate(),
                    shard.hotLine(limits),
                    histories.peakOf(shard.shard()),
                    limits.capacityOf(shard.shard())))
        .toList();
  }
}
