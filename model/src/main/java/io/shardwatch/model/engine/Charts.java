package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.LoadSeries;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Load over time, for people to look at: of the shards, of a collection and around an incident. */
public final class Charts {

  /**
   * An incident's chart starts at least this long before it, and half its length, and with its
   * rise.
   */
  private static final long LEAD_IN_SECONDS = 1800;

  private static final int SHARDS_KEPT_FOR_AN_INCIDENT = 8;

  private final ShardLimits limits;
  private final Catalog catalog;
  private final JudgeStore store;
  private final Histories histories;
  private final CollectionHistory collections;

  /** By incident. The histories grow too coarse to show a short one. */
  private final Shelf<LoadSeries> saved;

  public Charts(RuleSettings settings, Catalog catalog, Shelves shelves) {
    this.limits = settings.shards();
    this.catalog = catalog;
    store = new JudgeStore(shelves.unmirrored());
    histories = new Histories(shelves.unmirrored());
    collections = new CollectionHistory(shelves);
    saved = shelves.open("incident-chart", LoadSeries.class);
  }

  /** The hot lines follow from the peers' load at the time, under today's settings. */
  public LoadSeries ofShards(Metric metric, long from, long to) {
    long now = store.time();
    List<LoadSeries.Bucket> buckets = LoadHistory.bucketsBetween(from, to, now);
    ClusterShape shape = catalog.shapeAt(ClusterTime.of(now, 0));
    ShardLimits its = limits.in(metric);
    Map<String, LoadSeries.Lane> lanes = new TreeMap<>();
    for (Shard shard : shape.shards()) {
      LoadHistory history = histories.of(shard.id(), metric);
      List<String> peers = shape.peersOf(shard).stream().map(Shard::id).toList();
      List<Double> rates = new ArrayList<>();
      List<Double> lines = new ArrayList<>();
      for (LoadSeries.Bucket bucket : buckets) {
        double rate = history.rateIn(bucket);
        rates.add(rate);
        lines.add(
            Double.isNaN(rate)
                ? Double.NaN
                : its.hotLine(new ShardLoad(shard.id(), rate, peers, history.peerRateIn(bucket))));
      }
      lanes.put(shard.id(), new LoadSeries.Lane(rates, lines));
    }
    return new LoadSeries(metric, buckets, lanes);
  }

  /** It has holes wherever the collection was not among the busiest. */
  public LoadSeries ofCollection(String namespace, Metric metric, long from, long to) {
    long now = store.time();
    return collections.of(
        namespace,
        metric,
        LoadHistory.bucketsBetween(from, to, now),
        catalog.shapeAt(ClusterTime.of(now, 0)).shards().stream().map(Shard::id).toList());
  }

  /** In the metric of the alert that speaks for it, and as finely as is still known. */
  public LoadSeries around(Incident incident) {
    long end = requireNonNullElse(incident.endedAt(), store.time());
    long margin = Math.max(LEAD_IN_SECONDS, (end - incident.since()) / 2);
    long from = incident.since() - margin;
    for (Alert alert : incident.alerts()) {
      if (alert.finding().symptom() instanceof Symptom.Heating rise) {
        from = Math.min(from, rise.expectation().madeAt() - rise.trendSeconds());
      }
    }
    LoadSeries live = ofShards(incident.lead().finding().metric(), from, end + margin / 2);
    LoadSeries then = saved.get(incident.id());
    return then != null && then.coarsest() < live.coarsest() ? then : live;
  }

  void note(ClusterFacts facts) {
    if (facts.now() % LoadHistory.SAMPLE_SECONDS == 0
        && facts.watchedSeconds() >= limits.windowSeconds()) {
      for (Metric metric : Metric.values()) {
        collections.add(facts.now(), metric, facts.load());
      }
    }
  }

  /**
   * @param kept the ids of all incidents that are still kept
   */
  void save(Incident ended, Set<String> kept) {
    saved.put(ended.id(), around(ended).limitedTo(SHARDS_KEPT_FOR_AN_INCIDENT, ended.shards()));
    saved.keys("").stream().filter(id -> !kept.contains(id)).forEach(saved::delete);
  }
}
