package io.shardwatch.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.LoadTable;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Adds up the effects of the published plans, to give each plan its context. */
final class PlannedLoad {
  /** A plan that changes no shard by this share of the mean is not worth naming in another. */
  private static final double NOTABLE = 0.02;

  /** A shard that will be full only later than this can still relieve one that is hot today. */
  private static final long FAR_OFF_SECONDS = Duration.ofDays(1).toSeconds();

  private final ClusterFacts facts;
  private final RuleSettings settings;
  private final Set<String> closed;
  private final Map<String, Rates> changes = new HashMap<>();
  private final Map<String, Rates> firm = new HashMap<>();
  private final Map<String, Rates> notable = new TreeMap<>();
  private Rates change = Rates.NONE;
  private Rates firmChange = Rates.NONE;

  PlannedLoad(
      Collection<TrackedPlan> plans,
      List<Finding> firing,
      ClusterFacts facts,
      RuleSettings settings) {
    this.facts = facts;
    this.settings = settings;
    closed = hotOrHeating(firing, facts.now());
    plans.forEach(plan -> count(plan.advice()));
  }

  static Set<String> hotOrHeating(List<Finding> firing, long now) {
    return firing.stream()
        .filter(finding -> finding.kind().isOfShard() && finding.measure() == null)
        .filter(
            finding ->
                !(finding.symptom() instanceof Symptom.Heating rise
                    && rise.toCapacity()
                    && rise.expectation().at() > now + FAR_OFF_SECONDS))
        .map(Finding::subject)
        .collect(Collectors.toSet());
  }

  /** In place of any earlier plan for the collection. */
  void count(Advice advice) {
    Plan plan = advice.plan();
    String namespace = plan.namespace();
    Rates own =
        plan.steps().isEmpty() || advice.progress() == PlanState.ABANDONED
            ? Rates.NONE
            : writesAfter(plan).minus(facts.ratesOf(Metric.WRITES, namespace));
    Rates ownFirm = plan.isFirm() || advice.isStarted() ? own : Rates.NONE;
    change = change.plus(own).minus(requireNonNullElse(changes.put(namespace, own), Rates.NONE));
    firmChange =
        firmChange
            .plus(ownFirm)
            .minus(requireNonNullElse(firm.put(namespace, ownFirm), Rates.NONE));
    double mean =
        facts.rates().in(Metric.WRITES).sum() / Math.max(1, facts.shape().shards().size());
    notable.remove(namespace);
    if (own.total().values().stream().anyMatch(rate -> Math.abs(rate) > NOTABLE * mean)) {
      notable.put(namespace, own);
    }
  }

  /** The collections whose plans make a difference, and could still be made to fit another. */
  List<String> yielding() {
    return notable.keySet().stream()
        .filter(namespace -> Rates.NONE.equals(firm.get(namespace)))
        .toList();
  }

  PlanContext contextOf(String namespace) {
    Map<String, Rates> others = new TreeMap<>(notable);
    others.remove(namespace);
    return new PlanContext(
        facts.shape(),
        settings.shards(),
        settings.debounce().clearRatio(),
        facts.now(),
        closed,
        facts.rates(),
        LoadTable.of(metric -> facts.ratesOf(metric, namespace)),
        new PlanContext.OtherPlans(
            change.minus(changes.getOrDefault(namespace, Rates.NONE)),
            firmChange.minus(firm.getOrDefault(namespace, Rates.NONE)),
            others));
  }

  /** The plan's shares of the collection's present rate. That holds however many steps are done. */
  Rates writesAfter(Plan plan) {
    Rates then = facts.zonesOf(plan.namespace()).applyTo(plan.effect().in(Metric.WRITES).own());
    return then.sum() <= 0
        ? Rates.NONE
        : then.times(facts.ratesOf(Metric.WRITES, plan.namespace()).sum() / then.sum());
  }
}
