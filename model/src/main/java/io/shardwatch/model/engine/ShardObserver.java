package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.ForecastRule;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardObservations;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.LongViews;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps the shards' histories, and applies the rule on their level once a slice, and that on their
 * trend once a minute.
 */
final class ShardObserver {
  private final RuleSettings settings;
  private final Histories histories;
  private final Map<Metric, LongViews> views = new EnumMap<>(Metric.class);

  ShardObserver(RuleSettings settings, Histories histories) {
    this.settings = settings;
    this.histories = histories;
  }

  List<Observation> observe(ClusterFacts facts, AlertSet before) {
    var rules = new ShardObservations(facts, settings, before.asPriors(settings.debounce()));
    rules.shards().forEach(heat -> histories.notePeak(heat.writes(), facts.now()));
    List<Observation> observed = new ArrayList<>(rules.ofHeat());
    if (facts.now() % LoadHistory.SAMPLE_SECONDS == 0) {
      Map<Metric, ForecastRule> forecasts = new EnumMap<>(Metric.class);
      for (Metric metric : Metric.values()) {
        Map<String, LoadHistory> all =
            histories.add(facts.now(), metric, rules.isBlindTo(metric), rules.shards());
        LongViews its = views.computeIfAbsent(metric, any -> new LongViews());
        its.keepOnly(all.keySet());
        forecasts.put(
            metric,
            new ForecastRule(settings.with(settings.shards().in(metric)), all, its, facts.now()));
      }
      histories.keepOnly(rules.shards());
      observed.addAll(rules.ofTrends(forecasts));
    }
    return observed;
  }

  /**
   * Leaves a hole in the histories for a gap, and for the time that the window takes to fill again.
   */
  void bridge(long from, long until) {
    histories.bridge(from, until + settings.shards().windowSeconds() - Slices.SECONDS);
  }
}
