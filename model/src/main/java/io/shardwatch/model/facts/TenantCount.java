package io.shardwatch.model.facts;

import io.shardwatch.model.Sorting;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.sketch.FrequentValues;
import io.shardwatch.model.summary.sketch.KeySketch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Adds up each tenant's writes over its collections, from the sketches of the shard window. */
final class TenantCount {
  /** Reading a collection's sketches is costly, so the writes of quieter ones go to the margin. */
  private static final int MAX_COLLECTIONS = 100;

  /** A value with fewer writes in the window is lost in the noise of counting. */
  private static final int MIN_WRITES = 10;

  /** With the longest names, the busiest tenants' loads then fit one record. */
  private static final int COLLECTIONS_NAMED = 10;

  private static final class Sum {
    final Rates.Builder byShard = new Rates.Builder();
    final Map<String, Double> byCollection = new TreeMap<>();

    /** By how much its margin is below that of a tenant which no collection lists. */
    double surer;
  }

  private final ClusterFacts facts;
  private final Map<String, String> joinedFields;
  private final Map<Source, Sum> sums = new HashMap<>();

  /** By field, the most that a tenant may have in the collections that do not list it. */
  private final Map<String, Double> unlisted = new HashMap<>();

  private TenantCount(ClusterFacts facts, Map<String, String> joinedFields) {
    this.facts = facts;
    this.joinedFields = joinedFields;
  }

  /**
   * @param joinedFields the name under which each of these fields is counted
   */
  static SourceLoads of(ClusterFacts facts, Map<String, String> joinedFields) {
    ClusterLoad written = facts.load().written();
    if (written.hasBlindSpot()) {
      return SourceLoads.UNKNOWN;
    }
    var count = new TenantCount(facts, joinedFields);
    int read = 0;
    for (Map.Entry<String, ShardCounts> collection :
        Sorting.by(
            List.copyOf(written.byCollection().entrySet()), one -> -one.getValue().routed())) {
      CatalogEntry.Layout layout = facts.layoutOf(collection.getKey());
      if (layout != null) {
        count.add(
            layout,
            collection.getValue(),
            read++ < MAX_COLLECTIONS
                ? facts.sketchesOf(layout.namespace(), written.seconds()).byEnd()
                : Map.of());
      }
    }
    return count.loads();
  }

  private void add(CatalogEntry.Layout layout, ShardCounts window, Map<Long, KeySketch> byEnd) {
    double rate = (double) window.routed() / facts.load().written().seconds();
    String first = layout.pattern().fields().get(0);
    String field = joinedFields.getOrDefault(first, first);
    // A sketch from before a refine or a reshard counts the same tenants if it has the same field.
    NavigableMap<Long, KeySketch> steps = new TreeMap<>(byEnd);
    steps.values().removeIf(step -> !step.pattern().fields().get(0).equals(first));
    double writes = steps.values().stream().mapToLong(KeySketch::writes).sum();
    if (writes == 0) {
      unlisted.merge(field, rate, Double::sum);
      return;
    }
    Map<KeyValue, List<FrequentValues.Value>> counted = new HashMap<>();
    long floor = 0;
    for (KeySketch step : steps.values()) {
      FrequentValues frequent = step.levels().get(0).frequent();
      floor += frequent.floor();
      frequent
          .values()
          .forEach(
              value -> counted.computeIfAbsent(value.key(), any -> new ArrayList<>()).add(value));
    }
    long most = floor;
    Set<KeyValue> heavy = new HashSet<>();
    for (Map.Entry<KeyValue, List<FrequentValues.Value>> value : counted.entrySet()) {
      long seen = value.getValue().stream().mapToLong(FrequentValues.Value::writes).sum();
      // A date is heavy for a moment, and is no tenant.
      if (seen >= MIN_WRITES && value.getValue().size() >= Math.min(2, steps.size())) {
        heavy.add(value.getKey());
      } else {
        most = Math.max(most, floor + seen);
      }
    }
    double perWrite = rate / writes;
    double surer = (most - floor) * perWrite;
    unlisted.merge(field, most * perWrite, Double::sum);
    if (heavy.isEmpty()) {
      return;
    }
    String namespace = layout.namespace();
    var rates = new TenantRates(heavy, window);
    steps
        .descendingMap()
        .forEach((end, step) -> rates.add(step, facts.countsOfStep(namespace, end)));
    ZoneShares zones = facts.zonesOf(namespace);
    for (KeyValue value : heavy) {
      Sum sum = sums.computeIfAbsent(new Source(field, value), any -> new Sum());
      double its = rate * rates.shareOf(value);
      sum.byCollection.put(namespace, its);
      sum.surer += surer;
      sum.byShard.add(zones.applyTo(rates.spreadOf(value).total()), its);
    }
  }

  private static Map<String, Double> busiestOf(Map<String, Double> rates) {
    Map<String, Double> kept = new TreeMap<>();
    rates.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .limit(COLLECTIONS_NAMED)
        .forEach(one -> kept.put(one.getKey(), one.getValue()));
    return kept;
  }

  private SourceLoads loads() {
    List<SourceLoad> all = new ArrayList<>();
    sums.forEach(
        (tenant, sum) ->
            all.add(
                new SourceLoad(
                    tenant,
                    Rates.free(sum.byCollection).sum(),
                    Math.max(0, unlisted.getOrDefault(tenant.name(), 0.0) - sum.surer),
                    sum.byShard.build(),
                    busiestOf(sum.byCollection))));
    return SourceLoads.busiestOf(all, unlisted.values().stream().reduce(0.0, Math::max));
  }
}
