package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The published plans, one for each collection at most. */
public record PlanSet(Map<String, TrackedPlan> byNamespace) {
  public static final PlanSet NONE = new PlanSet(Map.of());

  private static final int MAX_NAMED = 10;

  /**
   * A plan that is running goes first, then one for a shard's heat, then one that is over sooner.
   */
  private record Turn(boolean idle, boolean onlyForAKey, boolean copies, String namespace) {
    static final Comparator<Turn> ORDER =
        Comparator.comparing(Turn::idle)
            .thenComparing(Turn::onlyForAKey)
            .thenComparing(Turn::copies)
            .thenComparing(Turn::namespace);

    static Turn of(TrackedPlan known) {
      return new Turn(
          known.advice().progress() != PlanState.UNDER_WAY,
          known.answers().stream().noneMatch(Problems::isOfAShard),
          known.plan().copies(),
          known.plan().namespace());
    }
  }

  /**
   * What an alert carries: a plan that answers it, or the reason why there can be none. Null while
   * it waits for one.
   */
  public @Nullable Advice adviceOn(Finding finding) {
    TrackedPlan answer = answerTo(finding);
    return answer != null
        ? inTurn(answer)
        : reasonFor(finding)
            .map(reason -> Advice.of(Plan.without(finding.namespace(), finding.metric(), reason)))
            .orElse(null);
  }

  /** Changes whenever {@link #adviceOn} changes in more than its figures. */
  public String revisionOf(Finding finding) {
    TrackedPlan answer = answerTo(finding);
    if (answer == null) {
      return reasonFor(finding).map(NoRemedy::name).orElse("");
    }
    Advice advice = inTurn(answer);
    return advice.progress() + " " + answer.revision() + advice.waitsFor() + advice.holdsUp();
  }

  /** A review speaks of writes, so it takes a plan for reads only where that has steps. */
  public @Nullable Advice adviceToReview(String namespace) {
    TrackedPlan known = byNamespace.get(namespace);
    return known == null
            || (known.plan().metric() != Metric.WRITES && known.plan().steps().isEmpty())
        ? null
        : inTurn(known);
  }

  /** Nothing changes if the collection has another plan by now. */
  public PlanSet abandoning(String namespace, String id, long now) {
    Map<String, TrackedPlan> plans = new TreeMap<>(byNamespace);
    plans.computeIfPresent(
        namespace,
        (name, known) ->
            known.plan().id().equals(id) ? known.after(PlanState.Event.GIVEN_UP, now) : known);
    return new PlanSet(plans);
  }

  public boolean isDone(String namespace) {
    TrackedPlan known = byNamespace.get(namespace);
    return known != null && known.advice().progress() == PlanState.DONE;
  }

  private @Nullable TrackedPlan answerTo(Finding finding) {
    TrackedPlan known = byNamespace.get(finding.namespace());
    return known != null
            && (finding.kind() == AlertKind.PLAN_STALLED
                || known.answers().contains(Problems.demandOf(finding)))
        ? known
        : null;
  }

  /**
   * No script runs while a collection is being copied, so a plan that copies takes turns with all
   * others.
   */
  private Advice inTurn(TrackedPlan own) {
    Advice advice = own.advice();
    Turn turn = Turn.of(own);
    Map<Boolean, List<String>> byPrecedence =
        byNamespace.values().stream()
            .filter(other -> advice.isOutstanding() && other.advice().isOutstanding())
            .map(Turn::of)
            .filter(other -> !other.equals(turn) && (turn.copies || other.copies))
            .sorted(Turn.ORDER)
            .limit(MAX_NAMED)
            .collect(
                Collectors.partitioningBy(
                    other -> Turn.ORDER.compare(other, turn) < 0,
                    Collectors.mapping(Turn::namespace, Collectors.toList())));
    return new Advice(
        advice.plan(),
        advice.progress(),
        advice.execution(),
        byPrecedence.getOrDefault(true, List.of()),
        byPrecedence.getOrDefault(false, List.of()));
  }

  private Optional<NoRemedy> reasonFor(Finding finding) {
    if (finding.kind().isOfTheCluster()) {
      return Optional.of(
          finding.kind() == AlertKind.CLUSTER_CAPACITY
              ? NoRemedy.ADD_SHARDS
              : NoRemedy.CHECK_POOLS);
    }
    if (!Problems.isPlanned(finding)) {
      return Optional.ofNullable(finding.cause()).map(NoRemedy::pointingAt);
    }
    TrackedPlan known = byNamespace.get(finding.namespace());
    return known != null
            && known.plan().metric() == Metric.WRITES
            && finding.metric() != Metric.WRITES
        ? Optional.of(NoRemedy.WRITES_FIRST)
        : Optional.empty();
  }
}
