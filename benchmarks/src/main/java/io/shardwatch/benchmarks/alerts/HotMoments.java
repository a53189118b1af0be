package io.shardwatch.benchmarks.alerts;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.ShardLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Follows the simulated per-shard counts, without the judge. It notes when each shard really
 * crosses its line, and runs the two plain rules on the same numbers.
 */
final class HotMoments {
  private static final int WINDOW_SLICES = 6;

  private final Catalog catalog;
  private final ShardLimits limits;
  private final Deque<Map<String, Double>> window = new ArrayDeque<>();
  private final PlainRules plain = new PlainRules();
  private final Map<String, Long> hotAt = new TreeMap<>();

  HotMoments(Catalog catalog, ShardLimits limits) {
    this.catalog = catalog;
    this.limits = limits;
  }

  /** Takes the counts of the slice that ends now. */
  void add(long now, Map<String, Double> counts) {
    window.add(counts);
    if (window.size() > WINDOW_SLICES) {
      window.remove();
    } else if (window.size() < WINDOW_SLICES) {
      return;
    }
    Map<String, Double> rates = new HashMap<>();
    window.forEach(
        slice -> slice.forEach((shard, load) -> rates.merge(shard, load / 60.0, Double::sum)));
    ClusterShape shape = catalog.shapeAt(ClusterTime.of(now, 0));
    // A scenario's zones pin all the load of their shards.
    var zoned = new Rates.Builder();
    shape
        .shards()
        .forEach(
            shard ->
                zoned.add(
                    shard.id(),
                    shard.zones().isEmpty() ? null : shard.zones().get(0),
                    rates.getOrDefault(shard.id(), 0.0)));
    for (ShardLoad load : ShardLoad.of(shape, zoned.build(), Capacities.NONE)) {
      double pressure = load.rate() / limits.hotLine(load);
      if (pressure >= 1) {
        hotAt.putIfAbsent(load.shard(), now);
      }
      plain.add(now, load.shard(), pressure);
    }
  }

  Map<String, Long> hotAt() {
    return hotAt;
  }

  List<Outcome.Warning> warnings() {
    return plain.warnings();
  }
}
