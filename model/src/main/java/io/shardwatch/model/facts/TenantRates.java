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
    Rates taken =
        onEach(
            counts.byShard().keySet(),
            shard ->
                Math.min((double) counts.on(shard), (double) window.on(shard) - filled.on(shard)));
    Rates seen = taken.times(Math.min(1, (double) step.writes() / Math.max(1, counts.routed())));
    filled = filled.plus(taken);
    sketched = sketched.plus(seen);

    Map<KeyValue, Rates> sampled = sharesOfShards(Point.in(step));
    for (FrequentValues.Value value : step.levels().get(0).frequent().values()) {
      if (tenants.contains(value.key())) {
        double share = (double) value.writes() / step.writes();
        Rates its = sampled.getOrDefault(value.key(), Rates.NONE);
        Set<String> shards = its.total().keySet();
        double estimate = onEach(shards, shard -> its.on(shard) * (double) counts.on(shard)).sum();
        if (estimate > 0) {
          double toItsCount = share * (double) counts.routed() / estimate;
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

  /** Each tenant's share of each shard's sampled writes. */
  private Map<KeyValue, Rates> sharesOfShards(List<Point> sample) {
    var all = new Rates.Builder();
    Map<KeyValue, Rates.Builder> byTenant = new HashMap<>();
    for (Point point : sample) {
      KeyValue value = point.row().key().prefix(1);
      all.add(point.row().shard(), null, point.writes());
      if (tenants.contains(value)) {
        byTenant
            .computeIfAbsent(value, any -> new Rates.Builder())
            .add(point.row().shard(), null, point.writes());
      }
    }
    Rates whole = all.build();
    Map<KeyValue, Rates> shares = new HashMap<>();
    byTenant.forEach(
        (tenant, builder) -> {
          Rates its = builder.build();
          shares.put(
              tenant, onEach(its.total().keySet(), shard -> its.on(shard) / whole.on(shard)));
        });
    return shares;
  }

  private static Rates onEach(Set<String> shards, ToDoubleFunction<String> figure) {
    var rates = new Rates.Builder();
    shards.forEach(shard -> rates.add(shard, null, figure.applyAsDouble(shard)));
    return rates.build();
  }
}
