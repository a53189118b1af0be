package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.Finding;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The published plans, one for each collection at most. */
public record PlanSet(Map<String, TrackedPlan> byNamespace) {
  public static final PlanSet NONE = new PlanSet(Map.of());

  /**
   * What an alert carries: a plan that answers it, or the reason why there can be none. Null while
   * it waits for one.
   */
  public @Nullable Advice adviceOn(Finding finding) {
    TrackedPlan answer = answerTo(finding);
    return answer != null
        ? answer.advice()
        : reasonFor(finding)
            .map(reason -> Advice.of(Plan.without(finding.namespace(), finding.metric(), reason)))
            .orElse(null);
  }

  /** Changes whenever {@link #adviceOn} changes in more than its figures. */
  public String revisionOf(Finding finding) {
    TrackedPlan answer = answerTo(finding);
    return answer != null
        ? answer.advice().progress() + " " + answer.revision()
        : reasonFor(finding).map(Cure::name).orElse("");
  }

  /** A review speaks of writes, so it takes a plan for reads only where that has steps. */
  public @Nullable Advice adviceToReview(String namespace) {
    TrackedPlan known = byNamespace.get(namespace);
    return known == null
            || (known.plan().metric() != Metric.WRITES && known.plan().steps().isEmpty())
        ? null
        : known.advice();
  }

  public boolean isDone(String namespace) {
    TrackedPlan known = byNamespace.get(namespace);
    return known != null && known.advice().progress() == PlanState.DONE;
  }

  private @Nullable TrackedPlan answerTo(Finding finding) {
    TrackedPlan known = byNamespace.get(finding.namespace());
    return known != null && known.answers().contains(Problems.demandOf(finding)) ? known : null;
  }

  private Optional<Cure> reasonFor(Finding finding) {
    if (!Problems.isPlanned(finding)) {
      return Optional.ofNullable(finding.cause()).map(Cure::pointingAt);
    }
    TrackedPlan known = byNamespace.get(finding.namespace());
    return known != null
            && known.plan().metric() == Metric.WRITES
            && finding.metric() != Metric.WRITES
        ? Optional.of(Cure.WRITES_FIRST)
        : Optional.empty();
  }
}
