package io.shardwatch.model.plan;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one collection's firing alerts ask of its plan.
 *
 * @param problems without those of shards that have cooled
 * @param open the {@link Problems#demandOf demands} behind those
 * @param all the demands of all its alerts
 * @param resting whether its shards were hot, and are all cool or cooling just now. Its present
 *     load then says nothing of what is wrong
 * @param patienceSeconds how often a better plan is looked for
 */
record PlanDemands(
    String namespace,
    Problems problems,
    Set<String> open,
    Set<String> all,
    boolean resting,
    long patienceSeconds) {
  /**
   * A plan for a key alone hardly depends on the load, so it is reconsidered this much less often.
   */
  private static final int KEY_ALONE_FACTOR = 5;

  /**
   * @param fading the shards that are still hot, but on their way down
   */
  static PlanDemands of(
      List<Finding> firing, Set<String> fading, ClusterFacts facts, Debounce debounce) {
    String namespace = firing.get(0).namespace();
    List<Finding> findings = firing.stream().filter(Problems::isPlanned).toList();
    KeyPattern key = facts.keyOf(namespace);
    List<Finding> uncooled =
        findings.stream()
            .filter(finding -> !finding.kind().isOfShard() || finding.measure() == null)
            .toList();
    Problems problems = Problems.toPlan(uncooled, key);
    Metric metric = Problems.toPlan(findings, key).metric();
    List<Finding> ofShards =
        findings.stream()
            .filter(finding -> finding.kind().isOfShard() && finding.metric() == metric)
            .toList();
    Predicate<Finding> holds =
        finding ->
            finding.lapse() == null
                && !(finding.kind() == AlertKind.HOT_SHARD && fading.contains(finding.subject()));
    boolean resting =
        ofShards.stream().noneMatch(holds)
            && (problems.isEmpty()
                ? !ofShards.isEmpty()
                : ofShards.stream().anyMatch(finding -> finding.kind() == AlertKind.HOT_SHARD));
    return new PlanDemands(
        namespace,
        problems,
        demandsOf(uncooled.stream().filter(finding -> problems.include(finding, key))),
        demandsOf(firing.stream()),
        resting,
        debounce.holdSeconds());
  }

  boolean areMetBy(TrackedPlan plan) {
    return plan.answers().containsAll(open);
  }

  /** Whether it is time to look for a better plan. */
  boolean callForAnother(TrackedPlan plan, long now) {
    boolean keyAlone = problems.shards().isEmpty() && !plan.plan().steps().isEmpty();
    return !areMetBy(plan)
        || now - plan.reconsideredAt() >= patienceSeconds * (keyAlone ? KEY_ALONE_FACTOR : 1);
  }

  private static Set<String> demandsOf(Stream<Finding> findings) {
    return findings.map(Problems::demandOf).collect(Collectors.toCollection(TreeSet::new));
  }
}
