package io.shardwatch.model.engine;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertChanges;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.alert.Lifecycle;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.plan.Plans;
import io.shardwatch.model.plan.StallRule;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that one slice's decisions hand on to the next.
 *
 * @param incidents the open ones, by id
 */
public record JudgeState(AlertSet alerts, PlanSet plans, Map<String, Incident> incidents) {
  static final JudgeState NONE = new JudgeState(AlertSet.NONE, PlanSet.NONE, Map.of());

  /** The state after a slice, the alerts to publish, and the incidents that have ended. */
  record Judged(JudgeState state, List<Alert> changes, List<Incident> ended) {}

  /** The pipeline of one slice, from what the rules have observed. */
  Judged after(List<Observation> observed, ClusterFacts facts, RuleSettings settings) {
    var planning = new Plans(facts, settings);
    PlanSet progress = planning.progress(plans);
    List<Observation> stalls =
        StallRule.observe(
            progress, alerts.asPriors(settings.debounce()).keySet(), settings, facts.now());
    AlertChanges stepped =
        Lifecycle.step(
            alerts,
            Stream.concat(observed.stream(), stalls.stream())
                .map(
                    seen ->
                        seen instanceof Observation.Holds holds
                            ? Observation.of(holds, settings, facts.now())
                            : seen)
                .toList(),
            progress,
            facts,
            settings);
    PlanSet planned =
        planning.update(progress, stepped.alerts().findings(), Observation.fadingIn(observed));
    AlertChanges advised = stepped.advised(planned, facts.now());
    Incidents grouped = Incidents.group(incidents, advised.changes());
    return new Judged(
        new JudgeState(advised.alerts(), planned, grouped.open()),
        grouped.changes(),
        grouped.ended());
  }

  JudgeState abandoning(String namespace, String plan, long now) {
    return new JudgeState(alerts, plans.abandoning(namespace, plan, now), incidents);
  }

  JudgeState afterAGap() {
    return new JudgeState(Lifecycle.afterAGap(alerts), plans, incidents);
  }

  /** With their latest numbers, plans and incidents, the most severe first. */
  List<Alert> firing() {
    return Incidents.place(alerts.firing(plans), incidents.values());
  }

  /** With the latest numbers and plans of those firing alerts, the newest first. */
  List<Incident> openIncidents(List<Alert> firing) {
    Map<AlertKey, Alert> current =
        firing.stream().collect(Collectors.toMap(Alert::key, alert -> alert));
    return incidents.values().stream()
        .sorted(Comparator.comparing(Incident::id).reversed())
        .map(incident -> incident.showing(current))
        .toList();
  }

  boolean isEmpty() {
    return alerts.tracked().isEmpty() && plans.byNamespace().isEmpty();
  }
}
