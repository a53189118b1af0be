package io.shardwatch.model.plan;

import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Observation;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the plans that have stalled while an alert needs them. Their state has done the waiting, so
 * the alert needs no debounce.
 */
public final class StallRule {
  private StallRule() {}

  /**
   * @param alerts the keys of all that are tracked
   */
  public static List<Observation> observe(
      PlanSet plans, Collection<AlertKey> alerts, RuleSettings settings, long now) {
    Map<AlertKey, Observation> observed = new LinkedHashMap<>();
    alerts.stream()
        .filter(key -> key.kind() == AlertKind.PLAN_STALLED)
        .forEach(
            key ->
                observed.put(
                    key,
                    new Observation.Lapses(key, Verdict.Not.CLEAR, new Measure.Over(), Map.of())));
    for (TrackedPlan known : plans.byNamespace().values()) {
      Execution execution = known.advice().execution();
      if (known.advice().progress() == PlanState.STALLED
          && execution != null
          && !known.answers().isEmpty()) {
        Plan plan = known.plan();
        var finding =
            new Finding(
                Severity.WARNING,
                new Symptom.Stalled(
                    plan.namespace(),
                    plan.id(),
                    plan.metric(),
                    execution.stepsDone(),
                    execution.steps(),
                    execution.failures(),
                    execution.lastError()),
                null);
        observed.put(
            finding.key(),
            Observation.of(new Observation.Holds(finding, false, Map.of()), settings, now));
      }
    }
    return List.copyOf(observed.values());
  }
}
