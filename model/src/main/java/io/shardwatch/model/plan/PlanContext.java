package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.LoadTable;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.ShardLimits;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The load of the whole cluster, as one collection's plan must reckon with it. The methods speak of
 * the metric of {@code limits}, and {@link #in} gives the others.
 *
 * @param clearRatio under this share of its hot line, a shard's alert resolves
 * @param asOf the end of the window that the load was measured in, in epoch seconds
 * @param closed the shards that no move may give load to, such as those that are hot or heating
 * @param all the load of all collections
 * @param collection this collection's part of that
 */
public record PlanContext(
    ClusterShape shape,
    ShardLimits limits,
    double clearRatio,
    long asOf,
    Set<String> closed,
    LoadTable all,
    LoadTable collection,
    OtherPlans otherPlans) {
  /**
   * What the plans of the other collections change in the writes.
   *
   * @param firmChange the same without the plans that could still be made to fit this one
   * @param notable by collection, the changes that are large enough to name
   */
  public record OtherPlans(Rates change, Rates firmChange, Map<String, Rates> notable) {
    static final OtherPlans NONE = new OtherPlans(Rates.NONE, Rates.NONE, Map.of());
  }

  /** A prediction is a few percent off, so a plan stays this far from the line. */
  private static final double NEARLY_HOT = 0.9;

  private static final double NOTABLY_MORE = 1.05;

  /** Of the cluster's load. To spare a hot shard less than this is not worth a pin. */
  private static final double WORTH_SPARING = 0.01;

  /** For a collection that has a cluster to itself. */
  public static PlanContext empty(ClusterShape shape) {
    return new PlanContext(
        shape,
        ShardLimits.DEFAULT,
        Debounce.DEFAULT.clearRatio(),
        0,
        Set.of(),
        LoadTable.UNKNOWN,
        LoadTable.UNKNOWN,
        OtherPlans.NONE);
  }

  Metric metric() {
    return limits.metric();
  }

  /** The load of all collections. */
  Rates now() {
    return all.in(metric());
  }

  /** The load of this collection. */
  public Rates own() {
    return collection.in(metric());
  }

  /** The load of the other collections, as it is. */
  Rates unplanned() {
    return now().minus(own());
  }

  /** The load of the other collections, after their plans. Only their effect on writes is known. */
  Rates others() {
    return metric() == Metric.WRITES ? unplanned().plus(otherPlans.change) : unplanned();
  }

  PlanContext in(Metric metric) {
    return new PlanContext(
        shape, limits.in(metric), clearRatio, asOf, closed, all, collection, otherPlans);
  }

  /** With writes that are only imagined, beside which the other metrics say nothing. */
  PlanContext withWrites(Rates ofAll, Rates own) {
    return new PlanContext(
        shape,
        limits,
        clearRatio,
        asOf,
        closed,
        new LoadTable(Map.of(Metric.WRITES, ofAll)),
        new LoadTable(Map.of(Metric.WRITES, own)),
        OtherPlans.NONE);
  }

  PlanContext withClosed(Set<String> shards) {
    return new PlanContext(shape, limits, clearRatio, asOf, shards, all, collection, otherPlans);
  }

  /** As if each other plan might be pasted, or not: every shard at the higher of its two loads. */
  PlanContext worstCase() {
    Map<String, Double> losses = new TreeMap<>();
    otherPlans.change.total().forEach((shard, change) -> losses.put(shard, Math.min(0, change)));
    return afterChange(otherPlans.change.minus(Rates.free(losses)));
  }

  /** For a plan that has little choice of placement, so that the plans for moves must give way. */
  PlanContext afterFirmPlans() {
    return afterChange(otherPlans.firmChange);
  }

  /** The shards of a zone that may take load. */
  List<String> targetsIn(@Nullable String zone) {
    return shape.shardsIn(zone).stream().filter(shard -> !closed.contains(shard)).toList();
  }

  /**
   * The shards that this load of the collection would bring near their hot line, or further over.
   */
  Set<String> overloadedBy(Rates after) {
    Rates before = others().plus(own());
    Rates then = others().plus(after);
    Map<String, Double> pressures = pressures(then);
    pressures
        .entrySet()
        .removeIf(
            shard ->
                shard.getValue() < NEARLY_HOT
                    || then.on(shard.getKey()) <= NOTABLY_MORE * before.on(shard.getKey()));
    return pressures.keySet();
  }

  /**
   * Whether no shard becomes hot, with the other plans or without them.
   *
   * @param before the collection's load by the plan's evidence
   */
  boolean isSafe(Rates before, Rates after) {
    return !shape.sharded()
        || Stream.of(others(), unplanned())
            .noneMatch(rest -> heatsAShard(rest.plus(before), rest.plus(after)));
  }

  /** Whether this load of the collection gives no closed shard much more than it had. */
  boolean sparesTheClosed(Rates before, Rates after) {
    return closed.stream()
        .allMatch(shard -> after.on(shard) - before.on(shard) <= WORTH_SPARING * now().sum());
  }

  /** Whether the shards' alerts would resolve, once all plans are done. */
  boolean cools(Set<String> shards, Rates after) {
    Map<String, Double> pressures = pressures(others().plus(after));
    return shards.stream().allMatch(shard -> pressures.getOrDefault(shard, 0.0) < clearRatio);
  }

  /**
   * For each shard that this load of the collection leaves hot, the other plans that take load off
   * it.
   */
  Map<String, List<String>> plansNeededBy(Rates after) {
    Map<String, List<String>> needed = new TreeMap<>();
    pressures(unplanned().plus(after))
        .forEach(
            (shard, pressure) -> {
              if (pressure >= clearRatio && metric() == Metric.WRITES) {
                needed.put(
                    shard,
                    otherPlans.notable.entrySet().stream()
                        .filter(
                            plan ->
                                plan.getValue().on(shard) < (1 - NOTABLY_MORE) * now().on(shard))
                        .map(Map.Entry::getKey)
                        .sorted()
                        .toList());
              }
            });
    needed.values().removeIf(List::isEmpty);
    return needed;
  }

  /** The busiest shard's whole load as a multiple of the mean. */
  double unevenness(Rates after) {
    Rates rates = others().plus(after);
    return rates.sum() <= 0
        ? 1
        : Collections.max(rates.total().values()) * shape.shardsIn(null).size() / rates.sum();
  }

  /** For every shard. */
  Map<String, Double> byShard(Rates rates) {
    Map<String, Double> byShard = new TreeMap<>();
    shape.shards().forEach(shard -> byShard.put(shard.id(), Math.max(0, rates.on(shard.id()))));
    return byShard;
  }

  private PlanContext afterChange(Rates change) {
    return new PlanContext(
        shape,
        limits,
        clearRatio,
        asOf,
        closed,
        all,
        collection,
        new OtherPlans(change, otherPlans.firmChange, otherPlans.notable));
  }

  /** A closed shard gets no load from moves, and has its own plan if it is hot. */
  private boolean heatsAShard(Rates before, Rates after) {
    Map<String, Double> were = pressures(before);
    for (Map.Entry<String, Double> shard : pressures(after).entrySet()) {
      double was = were.getOrDefault(shard.getKey(), 0.0);
      boolean givenMore = after.on(shard.getKey()) > before.on(shard.getKey());
      boolean heated =
          (was < 1 && shard.getValue() >= 1)
              || (givenMore && was < clearRatio && shard.getValue() >= NEARLY_HOT);
      if (heated && !closed.contains(shard.getKey())) {
        return true;
      }
    }
    return false;
  }

  /** Each shard's rate as a share of its hot line. */
  private Map<String, Double> pressures(Rates rates) {
    Map<String, Double> pressures = new HashMap<>();
    ShardLoad.of(shape, rates, limits.sizes())
        .forEach(load -> pressures.put(load.shard(), load.rate() / limits.hotLine(load)));
    return pressures;
  }
}
