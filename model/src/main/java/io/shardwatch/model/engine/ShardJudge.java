package io.shardwatch.model.engine;

import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.Excess;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.state.Shelves;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the shard rules their rates and their causes, and tells how the shards stand. */
final class ShardJudge {

  private final ShardLimits limits;
  private final Catalog catalog;
  private final KeyJudge keys;
  private final Zoning zoning;
  private final Incidents incidents;
  private final ShardRules rules;
  private final Histories histories;

  ShardJudge(
      RuleSettings settings,
      Catalog catalog,
      KeyJudge keys,
      Zoning zoning,
      Incidents incidents,
      Shelves shelves) {

    this.limits = settings.shards();
    this.catalog = catalog;
    this.keys = keys;
    this.zoning = zoning;
    this.incidents = incidents;

    this.histories = new Histories(shelves);
    this.rules = new ShardRules(settings, incidents, histories, shelves);
  }

  void judge(Moment moment) {
    if (moment.load().seconds() < limits.windowSeconds()) {
      return;
    }
    List<ShardHeat> loads = heatAt(moment);
    loads.forEach(heat -> histories.notePeak(heat.writes(), moment.now()));
    rules.judge(
        new ShardRules.Sight(
            moment.now(),
            moment.shape(),
            loads,
            moment.load().hasBlindSpot(),
            (holds, heat) -> diagnosed(holds, heat, moment)));
  }

  void bridge(long from, long until) {
    rules.bridge(from, until);
  }

  /** Null if the shard window has no load to blame. */
  private @Nullable Finding diagnosed(Verdict.Holds holds, ShardHeat heat, Moment moment) {
    var symptom = (Symptom.OfShard) holds.symptom();
    Metric metric = symptom.metric();

    return Excess.behind(
            symptom,
            (metric.isPolled() ? moment.polled().byCollection() : moment.load().byCollection())
                .keySet(),
            moment.shape(),
            namespace ->
                metric == Metric.WRITES
                    ? moment.load().rateOf(namespace, heat.shard())
                    : moment.ratesOf(metric, namespace).getOrDefault(heat.shard(), 0.0),
            namespace ->
                zoning
                    .of(namespace, moment.shape(), moment.time())
                    .applyTo(moment.ratesOf(metric, namespace)))
        .map(
            excess ->
                metric == Metric.WRITES
                    ? keys.diagnose(excess, moment)
                    : new MetricCauses(catalog, moment, excess).of(metric, heat))
        .map(
            cause ->
                incidents.steadied(
                    new Finding(holds.severity(), symptom, cause),
                    namespace -> Subject.Home.of(namespace, catalog, moment.time(), moment.now())))
        .orElse(null);
  }

  Status.State stateOf(Moment moment) {
    ClusterLoad load = moment.load();
    if (load.seconds() < limits.windowSeconds() || moment.shape().shards().isEmpty()) {
      return Status.State.WARMING_UP;
    }
    if (load.hasBlindSpot()) {
      return load.hasLateWrites() ? Status.State.WRITES_LATE : Status.State.WRITES_MISSING;
    }
    return moment.rates().total().values().stream().allMatch(rate -> rate < limits.minRate())
        ? Status.State.TOO_FEW_WRITES
        : Status.State.WATCHING;
  }

  List<Status.ShardRate> statuses(Moment moment) {
    return heatAt(moment).stream().map(this::statusOf).toList();
  }

  private Status.ShardRate statusOf(ShardHeat heat) {
    Map<Metric, Symptom.Reading> readings = new EnumMap<>(Metric.class);
    heat.loads().forEach((metric, load) -> readings.put(metric, limits.in(metric).reading(load)));
    return new Status.ShardRate(
        heat.shard(),
        heat.writes().rate(),
        limits.hotLine(heat.writes()),
        histories.peakOf(heat.shard()),
        limits.capacityOf(heat.shard()),
        readings);
  }

  private List<ShardHeat> heatAt(Moment moment) {
    return ShardHeat.of(
        moment.shape(),
        moment.metrics(),
        moment::rates,
        metric -> limits.in(metric).minRate() / limits.hotRatio());
  }
}
