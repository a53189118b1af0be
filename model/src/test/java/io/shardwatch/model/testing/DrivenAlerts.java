package io.shardwatch.model.testing;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertChanges;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.alert.Lifecycle;
import io.shardwatch.model.engine.JudgeState;
import io.shardwatch.model.engine.JudgeStore;
import io.shardwatch.model.engine.JudgeView;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The lifecycle alone, on a cluster of one shard named {@code a}. */
public final class DrivenAlerts {
  private final ClusterFacts idle =
      new JudgeView(RuleSettings.DEFAULT, new Catalog(), Scope.ALL, Shelves.onHeap()).facts();
  private final Shelves shelves;

  public DrivenAlerts() {
    this(Shelves.onHeap());
  }

  /** The state passes through the shelves between any two slices. */
  public DrivenAlerts(Shelves shelves) {
    this.shelves = shelves;
  }

  public List<Alert> holds(Finding finding, long now) {
    return step(now, new Observation.Holds(finding, false, Map.of()));
  }

  public List<Alert> lapses(AlertKind kind, Verdict.Not why, Measure measure, long now) {
    return step(now, new Observation.Lapses(new AlertKey(kind, "a"), why, measure, Map.of()));
  }

  public List<Alert> step(long now, Observation... observed) {
    var store = new JudgeStore(shelves);
    ClusterFacts facts =
        idle.withWriteRates(
            now,
            ClusterShape.ofShards(Set.of("a"), shard -> 0, now),
            Map.of("a", 1.0),
            SourceLoads.NONE);
    AlertChanges after =
        Lifecycle.step(
            store.state().alerts(), List.of(observed), PlanSet.NONE, facts, RuleSettings.DEFAULT);
    store.save(new JudgeState(after.alerts(), PlanSet.NONE, Map.of()), List.of());
    return after.changes();
  }

  public AlertSet alerts() {
    return new JudgeStore(shelves).state().alerts();
  }

  public List<Alert> firing() {
    return alerts().firing(PlanSet.NONE);
  }
}
