package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Slices;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.ForecastRule;
import io.shardwatch.model.rules.HotShardRule;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.LongViews;
import io.shardwatch.model.state.Shelves;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Judges every shard's level once a slice, and its trend once a minute, in every metric. */
final class ShardRules {
  /**
   * The shards at the end of a slice, over a whole window.
   *
   * @param blind whether too many writes are missing for calm to be believed
   * @param explain gives the finding behind a verdict; null if there is no load to blame
   */
  record Sight(
      long now,
      ClusterShape shape,
      List<ShardHeat> loads,
      boolean blind,
      BiFunction<Verdict.Holds, ShardHeat, @Nullable Finding> explain) {
    boolean isBlindTo(Metric metric) {
      return blind && metric != Metric.READS;
    }
  }

  private interface Rule {
    Verdict judge(Metric metric, ShardLoad load, Strictness strictness);
  }

  private final RuleSettings settings;
  private final Incidents incidents;
  private final Histories histories;
  private final MetricChoice choice;
  private final Map<Metric, LongViews> views = new EnumMap<>(Metric.class);

  ShardRules(RuleSettings settings, Incidents incidents, Histories histories, Shelves shelves) {
    this.settings = settings;
    this.incidents = incidents;
    this.histories = histories;
    this.choice = new MetricChoice(shelves, settings.debounce().holdSeconds());
  }

  void judge(Sight sight) {
    observe(
        AlertKind.HOT_SHARD,
        sight,
        (metric, load, strictness) ->
            new HotShardRule(settings.shards().in(metric)).judge(load, strictness));
    if (sight.now % LoadHistory.SAMPLE_SECONDS == 0) {
      Map<Metric, ForecastRule> rules = new EnumMap<>(Metric.class);
      for (Metric metric : Metric.values()) {
        Map<String, LoadHistory> all =
            histories.add(sight.now, metric, sight.isBlindTo(metric), sight.loads);
        LongViews its = views.computeIfAbsent(metric, any -> new LongViews());
        its.keepOnly(all.keySet());
        rules.put(
            metric,
            new ForecastRule(settings.with(settings.shards().in(metric)), all, its, sight.now));
      }
      histories.keepOnly(sight.loads);
      observe(
          AlertKind.HOT_SHARD_FORECAST,
          sight,
          (metric, load, strictness) ->
              requireNonNull(rules.get(metric))
                  .judge(
                      load,
                      sight.shape.newcomers().contains(load.shard()),
                      incidents.isFiring(AlertKind.HOT_SHARD, load.shard()),
                      strictness));
    }
  }

  /**
   * Leaves a hole in the histories for a gap, and for the time that the window takes to fill again.
   */
  void bridge(long from, long until) {
    histories.bridge(from, until + settings.shards().windowSeconds() - Slices.SECONDS);
    choice.interrupt();
  }

  private void observe(AlertKind kind, Sight sight, Rule rule) {
    Set<String> removed = new TreeSet<>(incidents.subjects(kind));
    for (ShardHeat heat : sight.loads) {
      removed.remove(heat.shard());
      observe(kind, sight, heat, rule);
    }
    Verdict.Not whyGone = sight.loads.isEmpty() ? Verdict.Not.UNKNOWN : Verdict.Not.CLEAR;
    for (String shard : removed) {
      choice.forget(kind, shard);
      incidents.lapses(kind, shard, whyGone, was -> null, sight.now);
    }
  }

  private void observe(AlertKind kind, Sight sight, ShardHeat heat, Rule rule) {
    String shard = heat.shard();
    Metric named = incidents.metricOf(kind, shard);
    Map<Metric, Verdict.Holds> holding = new EnumMap<>(Metric.class);
    Verdict.Not why = heat.loads().containsKey(named) ? Verdict.Not.CLEAR : Verdict.Not.UNKNOWN;
    for (Metric metric : Metric.values()) {
      Strictness strictness =
          metric == named ? incidents.strictnessFor(kind, shard) : Strictness.TO_FIRE;
      ShardLoad load = toJudge(heat, metric, strictness, holding.keySet());
      Verdict verdict = load == null ? null : rule.judge(metric, load, strictness);
      if (verdict instanceof Verdict.Holds holds) {
        holding.put(metric, holds);
      } else if (metric == named && verdict instanceof Verdict.Not not) {
        why = not;
      }
    }
    Optional<Finding> finding =
        choice
            .among(kind, shard, holding, incidents.findingOf(kind, shard), sight.now)
            .map(holds -> sight.explain.apply(holds, heat));
    if (finding.isPresent()) {
      incidents.holds(finding.get(), sight.now);
    } else {
      incidents.lapses(
          kind,
          shard,
          sight.isBlindTo(named) ? Verdict.Not.UNKNOWN : why,
          was -> measure(heat, was.metric()),
          sight.now);
    }
  }

  /**
   * A metric that only follows from others is held to its capacity, and not to its peers. Null
   * where that leaves nothing to judge, or the metric is unknown.
   *
   * @param holding the metrics before it in which the rule holds
   */
  private @Nullable ShardLoad toJudge(
      ShardHeat heat, Metric metric, Strictness strictness, Set<Metric> holding) {
    ShardLoad load = heat.loads().get(metric);
    boolean follows =
        heat.follows(metric, strictness)
            || (metric == Metric.BUSY_TIME
                && !Collections.disjoint(holding, heat.behindBusyTime()));
    if (load == null || !follows) {
      return load;
    }
    return settings.shards().in(metric).capacityOf(heat.shard()) == null
        ? null
        : load.withoutPeers();
  }

  private @Nullable Measure measure(ShardHeat heat, Metric metric) {
    ShardLoad load = heat.loads().get(metric);
    return load == null ? null : new Measure.Load(settings.shards().in(metric).reading(load));
  }
}
