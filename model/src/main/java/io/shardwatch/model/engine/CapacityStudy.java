package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Limits;
import io.shardwatch.model.engine.CapacityReport.Obstacle;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.LongTrend;
import io.shardwatch.model.rules.forecast.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link CapacityReport}. */
record CapacityStudy(JudgeView view, Status status, ClusterFacts facts, RuleSettings settings) {
  private static final long WEEK = Duration.ofDays(7).toSeconds();

  /** Writes that stay together are in the way from this share of one shard's even part on. */
  private static final double IN_THE_WAY = 0.5;

  private static final int MAX_OBSTACLES = 10;

  CapacityReport report() {
    Map<String, Resources.Disk> disks = ClusterHistories.disksOf(facts);
    return new CapacityReport(
        facts.now(),
        status.headroom(),
        Stream.of(Metric.values())
            .filter(
                metric ->
                    new Capacities(settings.shards().in(metric).capacities())
                            .ofAll(facts.shape().shardsIn(null))
                        == null)
            .toList(),
        facts.shape().shards().stream()
            .map(shard -> roomOf(shard.id(), disks.get(shard.id())))
            .toList(),
        reshardRoom(disks),
        obstacles(),
        facts.load().polled().routers(),
        view.cluster.scatter());
  }

  private CapacityReport.ShardRoom roomOf(String shard, Resources.@Nullable Disk disk) {
    Function<Metric, LoadHistory> history = metric -> view.histories.of(shard, metric);
    Map<Metric, Double> peaks = new EnumMap<>(Metric.class);
    Map<Metric, Double> capacities = new EnumMap<>(Metric.class);
    for (Metric metric : Metric.values()) {
      peaks.put(metric, history.apply(metric).peakOver(WEEK));
      capacities.compute(metric, (same, none) -> settings.shards().in(metric).capacityOf(shard));
    }
    peaks.values().removeIf(peak -> peak.isNaN());
    return new CapacityReport.ShardRoom(
        shard,
        peaks,
        capacities,
        disk,
        Slowdown.in(
            history.apply(Metric.WRITES),
            history.apply(Metric.READS),
            history.apply(Metric.BUSY_TIME)));
  }

  /** MongoDB asks each shard for twice its part of the collection and its indexes. */
  private CapacityReport.@Nullable ReshardRoom reshardRoom(Map<String, Resources.Disk> disks) {
    CatalogEntry.Layout largest =
        facts.catalog().shardedAt(facts.time()).stream()
            .max(Comparator.comparingLong(this::bytesOf))
            .orElse(null);
    if (largest == null || bytesOf(largest) == 0 || disks.isEmpty()) {
      return null;
    }
    List<String> shards = facts.shape().shardsFor(largest.storage().ownZones());
    double needed = 2.0 * bytesOf(largest) / shards.size();
    ToDoubleFunction<Resources.Disk> mayGrowBy =
        disk -> disk.totalBytes() / (disk.usedBytes() + needed);
    Map.Entry<String, Resources.Disk> tightest =
        disks.entrySet().stream()
            .filter(disk -> shards.contains(disk.getKey()))
            .min(Comparator.comparingDouble(disk -> mayGrowBy.applyAsDouble(disk.getValue())))
            .orElse(null);
    if (tightest == null) {
      return null;
    }
    double factor = mayGrowBy.applyAsDouble(tightest.getValue());
    LoadHistory used = view.cluster.byResource().getOrDefault(Resource.DISK, LoadHistory.EMPTY);
    LongTrend trend = LongTrend.of(used);
    return new CapacityReport.ReshardRoom(
        largest.namespace(),
        tightest.getKey(),
        needed,
        (double) tightest.getValue().freeBytes(),
        trend == null || factor <= 1
            ? null
            : trend.reaching(factor * used.recentRate(1), facts.now()));
  }

  private long bytesOf(CatalogEntry.Layout layout) {
    CollectionDetails details = facts.catalog().detailsOf(layout.namespace());
    CollectionDetails.Sizes sizes = details == null ? null : details.sizes();
    return sizes == null ? 0 : sizes.dataBytes() + sizes.indexBytes();
  }

  private List<Obstacle> obstacles() {
    Rates writes = facts.rates().in(Metric.WRITES);
    List<Obstacle> all = new ArrayList<>();
    writes
        .pinned()
        .forEach(
            (zone, rates) ->
                all.add(
                    new Obstacle(Obstacle.Kind.ZONE, zone, Rates.free(rates).sum(), null, null)));
    for (String namespace : facts.load().written().byCollection().keySet()) {
      if (facts.layoutOf(namespace) == null && !namespace.equals(Limits.OTHER_COLLECTIONS)) {
        all.add(
            new Obstacle(
                Obstacle.Kind.UNSHARDED_COLLECTION,
                namespace,
                facts.ratesOf(Metric.WRITES, namespace).sum(),
                null,
                null));
      }
    }
    for (KeyStatus key : status.keys()) {
      KeyProfile profile = key.profile();
      Edge edge = profile.inserts().edge();
      if (key.judged() && profile.pattern().equals(facts.keyOf(key.namespace()))) {
        if (edge != null) {
          all.add(
              new Obstacle(
                  Obstacle.Kind.RISING_KEY,
                  key.namespace(),
                  edge.share() * profile.insertRate(),
                  profile.pattern(),
                  null));
        }
        profile
            .wholeKey()
            .top()
            .forEach(
                value ->
                    all.add(
                        new Obstacle(
                            Obstacle.Kind.INDIVISIBLE_VALUE,
                            key.namespace(),
                            value.share() * profile.rate(),
                            profile.pattern(),
                            value.key())));
      }
    }
    int more =
        status.headroom().stream()
            .mapToInt(room -> requireNonNullElse(room.shardsToAdd(), 0))
            .max()
            .orElse(0);
    double least = IN_THE_WAY * writes.sum() / (facts.shape().shards().size() + Math.max(1, more));
    return all.stream()
        .filter(one -> one.rate() > least)
        .sorted(Comparator.comparingDouble(one -> -one.rate()))
        .limit(MAX_OBSTACLES)
        .toList();
  }
}
