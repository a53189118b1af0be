package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.CapacityRule;
import io.shardwatch.model.rules.ForecastRule;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.PriorAlert;
import io.shardwatch.model.rules.RouterRule;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardObservations;
import io.shardwatch.model.rules.forecast.FollowedSource;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.NoTrend;
import io.shardwatch.model.rules.forecast.Outlook;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the histories, and applies the rules on present load once a slice, and those on trends once
 * a minute.
 */
final class ShardObserver {
  private final RuleSettings settings;
  private final JudgeView view;
  private final Map<Metric, ForecastRule> forecasts = new EnumMap<>(Metric.class);

  private @Nullable CapacityRule capacity;

  ShardObserver(RuleSettings settings, JudgeView view) {
    this.settings = settings;
    this.view = view;
  }

  /** Only adds to the histories. */
  void learn(ClusterFacts facts) {
    remember(facts, new ShardObservations(facts, settings, Map.of()));
  }

  List<Observation> observe(ClusterFacts facts, AlertSet before) {
    Map<AlertKey, PriorAlert> priors = before.asPriors(settings.debounce());
    var rules = new ShardObservations(facts, settings, priors);
    rules.shards().forEach(heat -> view.histories.notePeak(heat.writes(), facts.now()));
    List<Observation> observed = new ArrayList<>(rules.ofHeat());
    observed.addAll(RouterRule.observe(facts, settings, priors));
    if (facts.now() % LoadHistory.SAMPLE_SECONDS == 0) {
      remember(facts, rules);
      capacity =
          new CapacityRule(
              settings,
              facts.shape(),
              view.mutes.unlearn(view.cluster.byResource()),
              priors,
              capacity);
      observed.addAll(capacity.observe(rules.ofTrends(forecasts), forecasts, facts.now()));
      view.forecasting.setTo(forecasting());
    }
    return observed;
  }

  /**
   * Leaves a hole in the histories for a gap, and for the time that the window takes to fill again.
   */
  void bridge(long from, long until) {
    long end = until + settings.shards().windowSeconds() - Slices.SECONDS;
    view.histories.bridge(from, end);
    view.sources.bridge(from, end);
    view.cluster.bridge(from, end);
  }

  private void remember(ClusterFacts facts, ShardObservations rules) {
    for (Metric metric : facts.rates().byMetric().keySet()) {
      forecasts.put(
          metric,
          new ForecastRule(
              settings.with(settings.shards().in(metric)),
              facts.shape(),
              view.mutes.unlearn(
                  view.histories.add(facts.now(), metric, rules.isBlindTo(metric), rules.shards())),
              view.sources.add(facts, metric).stream()
                  .map(
                      source ->
                          new FollowedSource(
                              source.load(), source.since(), view.mutes.unlearn(source.history())))
                  .toList(),
              forecasts.get(metric)));
    }
    view.cluster.add(facts, rules);
    view.histories.keepOnly(facts.shape());
  }

  private Map<String, Status.Forecasting> forecasting() {
    Map<String, Outlook> gravest = new HashMap<>();
    Map<String, Status.Forecasting> all = new HashMap<>();
    forecasts.forEach(
        (metric, rule) ->
            rule.outlooks()
                .forEach(
                    (shard, outlook) -> {
                      Outlook before = gravest.get(shard);
                      if (!gravest.merge(shard, outlook, Outlook::graver).equals(before)) {
                        all.put(
                            shard,
                            new Status.Forecasting(
                                metric, outlook instanceof NoTrend why ? why : null));
                      }
                    }));
    return all;
  }
}
