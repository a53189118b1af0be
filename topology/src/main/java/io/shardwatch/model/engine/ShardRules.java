package io.shardwatch.model.engine;

import io.shardwatch.model.Slices;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.diagnosis.Finding;
import io.shardwatch.model.forecast.LoadHistory;
import io.shardwatch.model.forecast.LongViews;
import io.shardwatch.model.incident.Incidents;
import io.shardwatch.model.load.ShardLoad;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.ForecastRule;
import io.shardwatch.model.rules.HotShardRule;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges every shard's level once a slice, and its trend once a minute. */
final class ShardRules {
  /**
   * The shards at the end of a slice, over a whole window.
   *
   * @param blind whether too many writes are missing for calm to be believed
   * @param explain gives the finding behind a verdict; null if there are no writes to blame
   */
  record Sight(
      long now,
      ClusterShape shape,
      List<ShardLoad> loads,
      boolean blind,
      Function<Verdict.Holds, @Nullable Finding> explain) {}

  private final RuleSettings settings;
  private final Incidents incidents;
  private final Histories histories;
  private final LongViews views = new LongViews();

  ShardRules(RuleSettings settings, Incidents incidents, Histories histories) {
    this.settings = settings;
    this.incidents = incidents;
    this.histories = histories;
  }

  void judge(Sight sight) {
    observe(AlertKind.HOT_SHARD, sight, new HotShardRule(settings.shards())::judge);
    if (sight.now % LoadHistory.SAMPLE_SECONDS == 0) {
      Map<String, LoadHistory> all = histories.add(sight.now, sight.blind, sight.loads);
      views.keepOnly(all.keySet());
      var rule = new ForecastRule(settings, all, views, sight.now);
      observe(
          AlertKind.HOT_SHARD_FORECAST,
          sight,
          (load, strictness) ->
              rule.judge(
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
  }

  private void observe(
      AlertKind kind, Sight sight, BiFunction<ShardLoad, Strictness, Verdict> rule) {
    Set<String> removed = new TreeSet<>(incidents.subjects(kind));
    for (ShardLoad load : sight.loads) {
      removed.remove(load.shard());
      Verdict verdict = rule.apply(load, incidents.strictnessFor(kind, load.shard()));
      Finding finding = verdict instanceof Verdict.Holds holds ? sight.explain.apply(holds) : null;
      if (finding != null) {
        incidents.holds(finding, sight.now);
      } else {
        Verdict.Not why = verdict instanceof Verdict.Not not ? not : Verdict.Not.CLEAR;
        incidents.lapses(
            kind,
            load.shard(),
            sight.blind ? Verdict.Not.UNKNOWN : why,
            was -> new Measure.Load(settings.shards().reading(load)),
            sight.now);
      }
    }
    Verdict.Not whyGone = sight.loads.isEmpty() ? Verdict.Not.UNKNOWN : Verdict.Not.CLEAR;
    removed.forEach(shard -> incidents.lapses(kind, shard, whyGone, was -> null, sight.now));
  }
}
