package io.shardwatch.model.plan;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.ShardLimits;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The load of the whole cluster, as one collection's plan must reckon with it.
 *
 * @param hot the shards whose alert is firing already
 * @param slow those whose alert is for busy time
 * @param now of all collections
 * @param own this collection's part of that
 * @param others all other collections, after their plans
 * @param firmOthers the same without the plans that could still be made to fit this one
 * @param otherPlans the collections whose plans make a difference to that
 * @param beside the load in the other metrics, where all the rest is of the metric of {@code
 *     limits}
 */
public record Backdrop(
    ClusterShape shape,
    ShardLimits limits,
    Set<String> hot,
    Set<String> slow,
    Rates now,
    Rates own,
    Rates others,
    Rates firmOthers,
    List<String> otherPlans,
    Map<Metric, Beside> beside) {
  /** The load of all collections, and this one's part of it. */
  public record Beside(Rates now, Rates own) {}

  /** Under this share of its hot line, a shard's alert resolves with default settings. */
  private static final double COOL = 0.8;

  /** A prediction is a few percent off, so a plan stays this far from the line. */
  private static final double NEARLY_HOT = 0.9;

  private static final double NOTABLY_MORE = 1.05;

  /** For a collection that has a cluster to itself. */
  public static Backdrop empty(ClusterShape shape, ShardLimits limits) {
    return new Backdrop(
        shape,
        limits,
        Set.of(),
        Set.of(),
        Rates.NONE,
        Rates.NONE,
        Rates.NONE,
        Rates.NONE,
        List.of(),
        Map.of());
  }

  /** The same in another metric, on which the effect of the other plans is not known. */
  Backdrop in(Metric metric) {
    Beside load = beside.getOrDefault(metric, new Beside(Rates.NONE, Rates.NONE));
    Rates rest = load.now.minus(load.own);
    return new Backdrop(
        shape,
        limits.in(metric),
        Set.of(),
        slow,
        load.now,
        load.own,
        rest,
        rest,
        List.of(),
        Map.of());
  }

  /** With no room on those shards. */
  Backdrop closing(Set<String> shards) {
    Map<String, Double> capacities = new TreeMap<>(limits.capacities());
    shards.forEach(shard -> capacities.put(shard, Double.MIN_NORMAL));
    return new Backdrop(
        shape,
        limits.withCapacities(capacities),
        hot,
        slow,
        now,
        own,
        others,
        firmOthers,
        otherPlans,
        beside);
  }

  /**
   * The shards that this load of the collection would bring near their hot line, or further over.
   */
  Set<String> overloadedBy(Rates after) {
    Rates all = others.plus(after);
    Map<String, Double> pressures = pressures(all);
    pressures
        .entrySet()
        .removeIf(
            shard ->
                shard.getValue() < NEARLY_HOT
                    || all.on(shard.getKey())
                        <= NOTABLY_MORE * others.plus(own).on(shard.getKey()));
    return pressures.keySet();
  }

  /** As if each other plan might be pasted, or not: every shard at the higher of its two loads. */
  Backdrop cautious() {
    Rates unplanned = now.minus(own);
    Map<String, Double> more = new TreeMap<>();
    unplanned
        .total()
        .forEach((shard, rate) -> more.put(shard, Math.max(0, rate - others.on(shard))));
    return new Backdrop(
        shape,
        limits,
        hot,
        slow,
        now,
        own,
        others.plus(Rates.free(more)),
        firmOthers,
        otherPlans,
        beside);
  }

  /** The same for a plan that has little choice of placement, so that the others must give way. */
  Backdrop firm() {
    return new Backdrop(
        shape, limits, hot, slow, now, own, firmOthers, firmOthers, otherPlans, beside);
  }

  /**
   * Whether no shard becomes hot, with the other plans or without them. One that is hot already has
   * its own plan, which will see to it.
   *
   * @param before the collection's load by the plan's evidence
   */
  boolean isSafe(Rates before, Rates after) {
    Rates unplanned = now.minus(own);
    return !shape.sharded()
        || (!heatsAShard(others.plus(before), others.plus(after))
            && !heatsAShard(unplanned.plus(before), unplanned.plus(after)));
  }

  boolean cools(Set<String> shards, Rates after) {
    Map<String, Double> pressures = pressures(others.plus(after));
    return shards.stream().allMatch(shard -> pressures.getOrDefault(shard, 0.0) < COOL);
  }

  /** The busiest shard's whole load as a multiple of the mean. */
  double unevenness(Rates after) {
    Map<String, Double> rates = others.plus(after).total();
    double sum = rates.values().stream().mapToDouble(Double::doubleValue).sum();
    return sum <= 0 ? 1 : Collections.max(rates.values()) * shape.shardsIn(null).size() / sum;
  }

  /** For every shard. */
  public Map<String, Double> byShard(Rates rates) {
    Map<String, Double> byShard = new TreeMap<>();
    shape.shards().forEach(shard -> byShard.put(shard.id(), Math.max(0, rates.on(shard.id()))));
    return byShard;
  }

  private boolean heatsAShard(Rates before, Rates after) {
    Map<String, Double> were = pressures(before);
    for (Map.Entry<String, Double> shard : pressures(after).entrySet()) {
      double was = were.getOrDefault(shard.getKey(), 0.0);
      boolean givenMore = after.on(shard.getKey()) > before.on(shard.getKey());
      boolean heated =
          (was < 1 && shard.getValue() >= 1)
              || (givenMore && was < COOL && shard.getValue() >= NEARLY_HOT);
      if (heated && !hot.contains(shard.getKey())) {
        return true;
      }
    }
    return false;
  }

  /** Each shard's rate as a share of its hot line. */
  private Map<String, Double> pressures(Rates rates) {
    Map<String, Double> pressures = new HashMap<>();
    ShardLoad.of(shape, rates)
        .forEach(load -> pressures.put(load.shard(), load.rate() / limits.hotLine(load)));
    return pressures;
  }
}
