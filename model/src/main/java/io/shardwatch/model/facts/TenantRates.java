package io.shardwatch.model.facts;

import io.shardwatch.model.facts.evidence.Point;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.sketch.FrequentValues;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The writes of one collection's tenants in the shard window. Steps do not end where that window
 * does, so they fill each shard's exact count from the newest back, and the oldest counts in part.
 */
final class TenantRates {
  private final Set<KeyValue> tenants;
  private final ShardCounts window;
  private final Map<KeyValue, Rates> placed = new HashMap<>();

  /** The writes of tenants in steps whose sample lacks them. */
  private final Map<KeyValue, Double> unplaced = new HashMap<>();

  private Rates filled = Rates.NONE;

  /** Less than is filled, where a restart or a refine left a step with part of its sketch. */
  private Rates sketched = Rates.NONE;

  TenantRates(Set<KeyValue> tenants, ShardCounts window) {
    this.tenants = tenants;
    this.window = window;
  }

  /** Takes the next older step. Its sample only divides a tenant's count between shards. */
  void add(KeySketch step, ShardCounts counts) {
    Set<String> all = counts.byShard().keySet();
    List<Point> sample = Point.in(step);
    Rates sampledOn = byShard(sample);
    Rates taken =
        onEach(
            all,
            shard ->
                Math.min((double) counts.on(shard), (double) window.on(shard) - filled.on(shard)));
    // The counts bound what the sample says of the sketch's writes, and fix it if none are missing.
    double missing = (double) Math.max(0, counts.routed() - step.writes());
    Rates inSketch =
        onEach(
            all,
            shard ->
                Math.min(
                    (double) counts.on(shard),
                    Math.max((double) counts.on(shard) - missing, sampledOn.on(shard))));
    Rates seen =
        onEach(all, shard -> inSketch.on(shard) * taken.on(shard) / Math.max(1, counts.on(shard)));
    filled = filled.plus(taken);
    sketched = sketched.plus(seen);

    Map<KeyValue, List<Point>> byTenant =
        sample.stream().collect(Collectors.groupingBy(point -> point.row().key().prefix(1)));
    for (FrequentValues.Value value : step.levels().get(0).frequent().values()) {
      if (tenants.contains(value.key())) {
        double share = (double) value.writes() / step.writes();
        Rates sampled = byShard(byTenant.getOrDefault(value.key(), List.of()));
        Set<String> shards = sampled.total().keySet();
        Rates its = onEach(shards, shard -> sampled.on(shard) / sampledOn.on(shard));
        double estimate = onEach(shards, shard -> its.on(shard) * inSketch.on(shard)).sum();

        if (estimate > 0) {
          double toItsCount = share * inSketch.sum() / estimate;
          Rates writes = onEach(shards, shard -> its.on(shard) * seen.on(shard) * toItsCount);
          placed.merge(value.key(), writes, Rates::plus);
        } else {
          unplaced.merge(value.key(), share * seen.sum(), Double::sum);
        }
      }
    }
  }

  /** Of the collection's writes in the window. */
  double shareOf(KeyValue tenant) {
    return writesOf(tenant).sum() / Math.max(1, filled.sum())
        + unplaced.getOrDefault(tenant, 0.0) / Math.max(1, sketched.sum());
  }

  /** Each shard's share of the tenant's writes. Empty if none was sampled. */
  Rates spreadOf(KeyValue tenant) {
    Rates its = writesOf(tenant);
    return its.sum() > 0 ? its.times(1 / its.sum()) : Rates.NONE;
  }

  private Rates writesOf(KeyValue tenant) {
    Rates its = placed.getOrDefault(tenant, Rates.NONE);
    return onEach(
        its.total().keySet(),
        shard -> its.on(shard) > 0 ? its.on(shard) * filled.on(shard) / sketched.on(shard) : 0);
  }

  private static Rates byShard(List<Point> sample) {
    var rates = new Rates.Builder();
    sample.forEach(point -> rates.add(point.row().shard(), null, point.writes()));
    return rates.build();
  }

  private static Rates onEach(Set<String> shards, ToDoubleFunction<String> figure) {
    var rates = new Rates.Builder();
    shards.forEach(shard -> rates.add(shard, null, figure.applyAsDouble(shard)));
    return rates.build();
  }
}
