package io.shardwatch.model.facts;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.evidence.StoredValues;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.LoadTable;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.facts.load.SourceLoads;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.facts.window.KeyWindows;
import io.shardwatch.model.facts.window.Windows;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.summary.fold.ShardCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is known at the end of one slice. A collection's part is worked out on demand. It knows
 * nothing of alerts or plans.
 */
public final class ClusterFacts {
  private final Catalog catalog;
  private final Scope scope;
  private final Windows windows;
  private final long now;
  private final long watchedSeconds;
  private final ClusterShape shape;
  private final Load load;
  private final LoadTable rates;
  private final Map<String, CollectionRouting> routings = new HashMap<>();
  private @Nullable SourceLoads tenants;

  /**
   * @param watchedFrom the first slice, or the first after the last gap in the feed
   */
  public ClusterFacts(Catalog catalog, Scope scope, Windows windows, long now, long watchedFrom) {
    this.catalog = catalog;
    this.scope = scope;
    this.windows = windows;
    this.now = now;
    watchedSeconds = now - watchedFrom;
    shape = catalog.shapeAt(time());
    load =
        new Load(
            shape.shards().stream().map(Shard::id).toList(),
            windows.load().endingAt(now, watchedFrom),
            windows.polls().endingAt(now, shape));
    boolean zoned = shape.shards().stream().anyMatch(shard -> !shard.zones().isEmpty());
    rates =
        LoadTable.of(
            metric -> {
              if (metric == Metric.WRITES) {
                return load.written().rates(this::zonesOf);
              }
              return zoned ? load.rates(metric, this::zonesOf) : Rates.free(load.byShard(metric));
            });
  }

  private ClusterFacts(
      ClusterFacts idle, long now, ClusterShape shape, Rates writes, SourceLoads parts) {
    tenants = parts;
    catalog = idle.catalog;
    scope = idle.scope;
    windows = idle.windows;
    load = idle.load;
    watchedSeconds = idle.watchedSeconds;
    this.now = now;
    this.shape = shape;
    rates = new LoadTable(Map.of(Metric.WRITES, writes));
  }

  /** For recorded rates, which tell nothing of collections or of other metrics. */
  public ClusterFacts withWriteRates(
      long time, ClusterShape shards, Map<String, Double> writes, SourceLoads parts) {
    return new ClusterFacts(this, time, shards, Rates.free(writes), parts);
  }

  /** False for {@link #withWriteRates}. */
  public boolean knowsCollections() {
    return rates.byMetric().size() > 1;
  }

  /** In epoch seconds. */
  public long now() {
    return now;
  }

  public ClusterTime time() {
    return ClusterTime.of(now, 0);
  }

  /** How long the feed has run without a gap. */
  public long watchedSeconds() {
    return watchedSeconds;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Scope scope() {
    return scope;
  }

  public ClusterShape shape() {
    return shape;
  }

  /** The counts and polls of the shard window. */
  public Load load() {
    return load;
  }

  /** Of all collections, over the shard window. */
  public LoadTable rates() {
    return rates;
  }

  public Rates ratesOf(Metric metric, String namespace) {
    return zonesOf(namespace)
        .applyTo(
            metric == Metric.WRITES
                ? load.written().ratesOf(namespace)
                : load.byShard(metric, namespace));
  }

  /** The busiest tenants of the shard window. This decodes sketches, and so is costly. */
  public SourceLoads tenants() {
    if (tenants == null) {
      tenants = TenantCount.of(this, windows.joinedFields());
    }
    return tenants;
  }

  /** The busiest collections of the shard window. */
  public SourceLoads collections(Metric metric) {
    if (load.isBlindTo(metric) || load.byShard(metric).size() < load.shards().size()) {
      return SourceLoads.UNKNOWN;
    }
    List<SourceLoad> all = new ArrayList<>();
    for (String namespace : load.busiest(metric, Long::sum)) {
      SourceLoad its = SourceLoad.exact(namespace, ratesOf(metric, namespace));
      if (its.rate() > 0) {
        all.add(its);
      }
    }
    return SourceLoads.busiestOf(all, 0);
  }

  public ZoneShares zonesOf(String namespace) {
    return windows.zoning().of(namespace, shape, time());
  }

  /** Null for a collection that is not sharded. */
  public CatalogEntry.@Nullable Layout layoutOf(String namespace) {
    CatalogEntry.Layout layout = catalog.layoutAt(namespace, time());
    return layout == null || !layout.sharded() ? null : layout;
  }

  /** Null for a collection that is not sharded. */
  public @Nullable KeyPattern keyOf(String namespace) {
    CatalogEntry.Layout layout = layoutOf(namespace);
    return layout == null ? null : layout.pattern();
  }

  /** This reads all of the collection's chunks. */
  public CollectionRouting routingOf(String namespace) {
    return routings.computeIfAbsent(
        namespace, name -> CollectionRouting.of(name, catalog, time(), now));
  }

  public boolean isDropped(String namespace) {
    return windows.totals().isGone(namespace);
  }

  /** The collection's sketches of the last seconds. This decodes them, and so is costly. */
  public KeyWindows.Sketches sketchesOf(String namespace, long seconds) {
    return windows.keys().sketches(namespace, now, seconds);
  }

  /** The exact counts that go with the sketch of the step which ends then. */
  ShardCounts countsOfStep(String namespace, long end) {
    return windows.keys().countsOf(namespace, end);
  }

  /** The collection's writes under a key, for as far back as they were spread as they are now. */
  public KeyWindows.Steady steadyWritesOf(String namespace, @Nullable KeyPattern key) {
    return windows.keys().steady(namespace, key, now, load.written().seconds());
  }

  /** Null if the last profile was of another key. */
  public @Nullable KeyProfile lastProfileOf(CatalogEntry.Layout layout) {
    KeyStatus last = windows.profiles().get(layout.namespace());
    return last != null && last.profile().pattern().equals(layout.pattern())
        ? last.profile()
        : null;
  }

  /** Null without sizes and a sample. */
  public @Nullable StoredValues storedValuesOf(CatalogEntry.Layout layout) {
    return windows.stored().of(layout);
  }
}
