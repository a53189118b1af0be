package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.rules.forecast.FollowedSource;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The tenants and the collections whose load is followed. Tenants are known only from writes. */
final class Sources {
  private static final String TENANTS = "tenants";

  private final HistoryShelf histories;
  private final SourceHistories tenants;
  private final Shelf<SourceLoads> latest;
  private final Map<Metric, SourceHistories> collections = new EnumMap<>(Metric.class);

  Sources(Shelves shelves) {
    histories = new HistoryShelf(shelves, "source");
    latest = shelves.openMirrored("tenant-load", SourceLoads.class);
    Shelf<SourceHistories.Places> places =
        shelves.openMirrored("source-places", SourceHistories.Places.class);
    tenants =
        new SourceHistories(Metric.WRITES, TENANTS, SourceHistories.TENANTS, places, histories);
    for (Metric metric : Metric.values()) {
      collections.put(
          metric,
          new SourceHistories(
              metric, Labels.of(metric), SourceHistories.COLLECTIONS, places, histories));
    }
  }

  /** Of the last whole minute. */
  SourceLoads tenantLoads() {
    return requireNonNullElse(latest.get(TENANTS), SourceLoads.UNKNOWN);
  }

  List<FollowedSource> tenants() {
    return tenants.followed(tenantLoads());
  }

  /** Adds the minute that ends now, and returns the followed sources that had load in it. */
  List<FollowedSource> add(ClusterFacts facts, Metric metric) {
    List<FollowedSource> followed = new ArrayList<>();
    if (metric == Metric.WRITES) {
      latest.put(TENANTS, facts.tenants());
      followed.addAll(tenants.add(facts.now(), facts.tenants()));
    }
    if (facts.knowsCollections()) {
      followed.addAll(
          requireNonNull(collections.get(metric)).add(facts.now(), facts.collections(metric)));
    }
    return followed;
  }

  void forget(String namespace) {
    collections.values().forEach(all -> all.forget(Source.named(namespace)));
  }

  void bridge(long from, long until) {
    histories.bridge(from, until);
  }
}
