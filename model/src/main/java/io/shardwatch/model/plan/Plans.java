package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Slices;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.keys.StoredInserts;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows the published plans, and decides which collections are planned for in a slice. */
public record Plans(ClusterFacts facts, RuleSettings settings) {
  /** Planning reads sketches and tries keys, so many collections at once take turns. */
  static final int PER_SLICE = 8;

  /** A plan's figures are worked out again this often, since load and data keep changing. */
  private static final long REFRESH_SECONDS = 60;

  /**
   * Plans for all findings at once. A collection with too few writes is planned on its stored
   * sample.
   */
  public PlanSet planAll(List<Finding> findings) {
    Map<String, PlanDemands> demands = demandsOf(findings, Set.of());
    demands.values().removeIf(its -> its.problems().isEmpty());
    return new PlanningRound(
            Map.of(),
            findings,
            facts,
            settings,
            namespace ->
                new StoredInserts(facts.ratesOf(Metric.WRITES, namespace).sum(), null)
                    .fillIn(evidenceOf(namespace)))
        .run(List.copyOf(demands.values()), demands);
  }

  /** What a further plan for a collection must reckon with. */
  public PlanContext contextOf(String namespace, PlanSet published, List<Finding> firing) {
    return new PlannedLoad(published.byNamespace().values(), firing, facts, settings)
        .contextOf(namespace);
  }

  /**
   * With the steps that the cluster shows. This reads whole placements, and so is done once a step.
   */
  public PlanSet progress(PlanSet before) {
    if (facts.now() % settings.keys().stepSeconds() != 0) {
      return before;
    }
    Map<String, TrackedPlan> plans = new TreeMap<>(before.byNamespace());
    plans.replaceAll((namespace, known) -> known.following(facts));
    return new PlanSet(plans);
  }

  /**
   * Ends the plans that are over, and makes or checks those that are due.
   *
   * @param fading the shards that are still hot, but on their way down
   */
  public PlanSet update(PlanSet before, List<Finding> firing, Set<String> fading) {
    Map<String, PlanDemands> demands = demandsOf(firing, fading);
    Map<String, TrackedPlan> plans = new TreeMap<>();
    before
        .byNamespace()
        .forEach(
            (namespace, known) ->
                carriedOn(known, demands.get(namespace))
                    .ifPresent(plan -> plans.put(namespace, plan)));
    demands.values().removeIf(its -> its.problems().isEmpty());
    Set<String> closed = PlannedLoad.hotOrHeating(firing, facts.now());
    Predicate<PlanDemands> urgent = its -> isWrong(plans.get(its.namespace()), its, closed);
    List<PlanDemands> due =
        demands.values().stream()
            .filter(urgent.or(its -> isStale(requireNonNull(plans.get(its.namespace())), its)))
            .sorted(
                Comparator.comparing(urgent.negate()::test)
                    .thenComparing(its -> its.problems().shards().isEmpty())
                    .thenComparingLong(
                        its ->
                            plans.containsKey(its.namespace())
                                ? plans.get(its.namespace()).checkedAt()
                                : 0))
            .limit(PER_SLICE)
            .toList();
    demands.values().removeIf(PlanDemands::resting);
    return due.isEmpty()
        ? new PlanSet(plans)
        : new PlanningRound(plans, firing, facts, settings, this::evidenceOf).run(due, demands);
  }

  /** Empty once it has ended. It no longer answers the alerts that have resolved. */
  private Optional<TrackedPlan> carriedOn(TrackedPlan before, @Nullable PlanDemands demands) {
    boolean resting = demands != null && demands.resting();
    boolean needed = resting || (demands != null && !demands.problems().isEmpty());
    // Its first step may have ended the need, and not have been noticed yet.
    TrackedPlan known = needed || before.advice().isStarted() ? before : before.following(facts);
    Set<String> answers = new TreeSet<>(known.answers());
    answers.retainAll(demands == null ? Set.of() : demands.all());
    if (!needed && (answers.isEmpty() || !known.advice().isStarted())) {
      known = known.after(PlanState.Event.UNNEEDED, facts.now());
    }
    if (facts.now() - known.course().advancedAt() > keptFor(known.advice().progress(), resting)) {
      known = known.after(PlanState.Event.TIMEOUT, facts.now());
    }
    return known.advice().progress() == PlanState.ENDED
        ? Optional.empty()
        : Optional.of(known.with(known.plan(), answers));
  }

  /**
   * A plan that is done is held until the evidence is of the time after it, and one that was given
   * up until its alerts have said so.
   */
  private long keptFor(PlanState state, boolean resting) {
    if (state == PlanState.ABANDONED) {
      return Slices.SECONDS;
    }
    return resting
        ? Long.MAX_VALUE
        : settings.keys().windowSeconds() + settings.debounce().clearSeconds();
  }

  /** Whether an alert waits for its plan, or the plan would add to a shard that has become hot. */
  private static boolean isWrong(
      @Nullable TrackedPlan known, PlanDemands demands, Set<String> closed) {
    return known == null
        || !demands.areMetBy(known)
        || (known.advice().isOutstanding()
            && !known.plan().risks().contains(Risk.ADDS_TO_A_HOT_SHARD)
            && closed.stream().anyMatch(known.plan().prediction()::burdens));
  }

  private boolean isStale(TrackedPlan known, PlanDemands demands) {
    return !demands.resting()
        && known.advice().progress() != PlanState.ABANDONED
        && (known.plan().steps().isEmpty()
            ? demands.callForAnother(known, facts.now())
            : facts.now() - known.checkedAt() >= REFRESH_SECONDS);
  }

  private Map<String, PlanDemands> demandsOf(List<Finding> firing, Set<String> fading) {
    return firing.stream()
        .collect(
            Collectors.groupingBy(
                Finding::namespace,
                TreeMap::new,
                Collectors.collectingAndThen(
                    Collectors.toList(),
                    its -> PlanDemands.of(its, fading, facts, settings.debounce()))));
  }

  private CollectionEvidence evidenceOf(String namespace) {
    return CollectionEvidence.recent(namespace, facts.routingOf(namespace), facts, settings);
  }
}
