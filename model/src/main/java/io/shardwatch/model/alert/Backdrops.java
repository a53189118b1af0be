package io.shardwatch.model.alert;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.plan.Backdrop;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Progress;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.ShardLimits;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cluster's load once all published plans are done, from which each plan takes its backdrop.
 */
final class Backdrops {
  /** A plan that changes no shard by this share of the mean is not worth naming in another. */
  private static final double NOTABLE = 0.02;

  private final Situation situation;
  private final ShardLimits limits;
  private final Set<String> hot;
  private final Set<String> slow;
  private final Map<String, Rates> changes = new HashMap<>();
  private final Set<String> notable = new TreeSet<>();
  private final Set<String> firm = new HashSet<>();
  private Rates planned;
  private Rates firmlyPlanned;

  Backdrops(Situation situation, ShardLimits limits, List<Finding> firing, List<Advice> published) {
    this.hot = hotIn(Metric.WRITES, firing);
    this.slow = hotIn(Metric.BUSY_TIME, firing);
    this.situation = situation;
    this.limits = limits;
    planned = situation.rates();
    firmlyPlanned = planned;
    published.forEach(this::count);
  }

  /** In place of any earlier plan for the collection. */
  void count(Advice advice) {
    Plan plan = advice.plan();
    String namespace = plan.namespace();
    planned = planned.minus(changeBy(namespace));
    firmlyPlanned = firmlyPlanned.minus(firmChangeBy(namespace));
    Rates change =
        plan.steps().isEmpty() ? Rates.NONE : loadAfter(plan).minus(situation.ratesOf(namespace));
    changes.put(namespace, change);
    double mean = situation.rates().sum() / Math.max(1, situation.shape().shards().size());
    mark(
        notable,
        namespace,
        change.total().values().stream().anyMatch(rate -> Math.abs(rate) > NOTABLE * mean));
    mark(firm, namespace, plan.isFirm() || advice.progress() != Progress.NOT_STARTED);
    planned = planned.plus(change);
    firmlyPlanned = firmlyPlanned.plus(firmChangeBy(namespace));
  }

  /** The collections whose plans make a difference, and could still be made to fit another. */
  List<String> yielding() {
    return notable.stream().filter(namespace -> !firm.contains(namespace)).toList();
  }

  Backdrop of(String namespace) {
    Rates own = situation.ratesOf(namespace);
    return new Backdrop(
        situation.shape(),
        limits,
        hot,
        slow,
        situation.rates(),
        own,
        planned.minus(own).minus(changeBy(namespace)),
        firmlyPlanned.minus(own).minus(firmChangeBy(namespace)),
        notable.stream().filter(other -> !other.equals(namespace)).toList(),
        Stream.of(Metric.values())
            .filter(metric -> metric != Metric.WRITES)
            .collect(
                Collectors.toMap(
                    metric -> metric,
                    metric ->
                        new Backdrop.Beside(
                            situation.rates(metric), situation.ratesOf(metric, namespace)))));
  }

  /** The plan's shares of the collection's present rate. That holds however many steps are done. */
  Rates loadAfter(Plan plan) {
    Rates then = situation.zonesOf(plan.namespace()).applyTo(plan.effect().writes());
    return then.sum() <= 0
        ? Rates.NONE
        : then.times(situation.ratesOf(plan.namespace()).sum() / then.sum());
  }

  private Rates changeBy(String namespace) {
    return changes.getOrDefault(namespace, Rates.NONE);
  }

  private Rates firmChangeBy(String namespace) {
    return firm.contains(namespace) ? changeBy(namespace) : Rates.NONE;
  }

  private static void mark(Set<String> set, String namespace, boolean member) {
    if (member) {
      set.add(namespace);
    } else {
      set.remove(namespace);
    }
  }

  private static Set<String> hotIn(Metric metric, List<Finding> firing) {
    return firing.stream()
        .filter(
            finding ->
                finding.kind() == AlertKind.HOT_SHARD
                    && finding.measure() == null
                    && finding.metric() == metric)
        .map(Finding::subject)
        .collect(Collectors.toSet());
  }
}
