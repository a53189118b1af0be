package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.keys.CollectionEvidence;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes or checks the plans of some collections in turn, each beside all the others. */
final class PlanningRound {
  private static final Logger LOG = LoggerFactory.getLogger(PlanningRound.class);

  private final Map<String, TrackedPlan> plans;
  private final ClusterFacts facts;
  private final PlannedLoad load;
  private final Function<String, CollectionEvidence> evidence;

  PlanningRound(
      Map<String, TrackedPlan> before,
      List<Finding> firing,
      ClusterFacts facts,
      RuleSettings settings,
      Function<String, CollectionEvidence> evidence) {
    this.plans = new TreeMap<>(before);
    this.facts = facts;
    this.evidence = evidence;
    load = new PlannedLoad(before.values(), firing, facts, settings);
  }

  /**
   * @param due the collections to plan for
   * @param active all those whose present load shows their problems
   */
  PlanSet run(List<PlanDemands> due, Map<String, PlanDemands> active) {
    // A new key spreads a collection whatever the others do, so those go first, and moves adapt.
    List<String> replaced =
        due.stream()
            .sorted(
                Comparator.<PlanDemands, Boolean>comparing(
                        its ->
                            !its.problems().hasMovingEdge() && facts.keyOf(its.namespace()) != null)
                    .thenComparingDouble(
                        its -> -facts.ratesOf(Metric.WRITES, its.namespace()).sum()))
            .filter(this::check)
            .map(PlanDemands::namespace)
            .toList();
    if (replaced.stream()
        .anyMatch(namespace -> requireNonNull(plans.get(namespace)).plan().isFirm())) {
      // Earlier plans for moves must now make room for it.
      load.yielding().stream()
          .filter(namespace -> !replaced.contains(namespace))
          .flatMap(namespace -> Stream.ofNullable(active.get(namespace)))
          .limit(Plans.PER_SLICE)
          .forEach(this::check);
    }
    if (!replaced.isEmpty()) {
      plans.replaceAll(
          (namespace, known) -> active.containsKey(namespace) ? predictedAnew(known) : known);
    }
    return new PlanSet(plans);
  }

  /** Says whether the collection has another plan now. */
  private boolean check(PlanDemands demands) {
    String namespace = demands.namespace();
    long now = facts.now();
    TrackedPlan before =
        Optional.ofNullable(plans.get(namespace))
            .filter(known -> known.advice().progress() != PlanState.ABANDONED)
            .map(known -> known.following(facts))
            .orElse(null);
    boolean reconsider = before == null || demands.callForAnother(before, now);
    long premises = 0;
    Plan plan;
    try {
      var planner =
          new Planner(evidence.apply(namespace), demands.problems(), load.contextOf(namespace));
      premises = planner.premises();
      plan =
          before != null && before.restsOn(premises)
              ? new PlanRenewal(planner).keepOrReplace(before.advice(), reconsider)
              : planner.plan();
    } catch (RuntimeException fault) {
      // It would recur at every restart, and stop all alerts.
      LOG.error("Could not make a plan for {}", namespace, fault);
      plan = Plan.without(namespace, demands.problems().metric(), NoRemedy.FAILED);
    }
    long revision = Fingerprints.of(plan.id() + plan.risks());
    Set<String> answers = new TreeSet<>(demands.open());
    TrackedPlan after;
    if (before != null && before.plan().id().equals(plan.id())) {
      answers.addAll(before.answers());
      after =
          new TrackedPlan(
              before.advice().with(plan),
              answers,
              revision,
              premises,
              now,
              reconsider ? now : before.reconsideredAt(),
              before.course());
    } else {
      after =
          new TrackedPlan(
              Advice.of(plan),
              answers,
              revision,
              premises,
              now,
              now,
              new TrackedPlan.Course(now, 0, now));
    }
    plans.put(namespace, after);
    load.count(after.advice());
    return before == null || before.revision() != revision;
  }

  /**
   * A prediction also gives the load after all plans together, so a new plan changes the others'.
   */
  private TrackedPlan predictedAnew(TrackedPlan known) {
    Plan plan = known.plan();
    if (plan.steps().isEmpty() || plan.metric() != Metric.WRITES) {
      return known;
    }
    return known.with(
        plan.with(plan.effect().beside(load.contextOf(plan.namespace()), load.writesAfter(plan))),
        known.answers());
  }
}
