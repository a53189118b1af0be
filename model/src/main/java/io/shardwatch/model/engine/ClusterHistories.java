package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.RouterLoad;
import io.shardwatch.model.facts.load.Routers;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.rules.ShardObservations;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.Resource;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The sums over all shards and routers. They are kept apart, since a shard's history goes with the
 * shard.
 */
final class ClusterHistories {
  private static final String ROUTERS = "routers";

  /** Disks are read every half hour. */
  private static final long DISKS_HOLD_SECONDS = Duration.ofHours(2).toSeconds();

  private final HistoryShelf histories;

  ClusterHistories(Shelves shelves) {
    histories = new HistoryShelf(shelves, "cluster");
  }

  /** Adds the minute that ends now. */
  void add(ClusterFacts facts, ShardObservations rules) {
    List<Shard> shards = facts.shape().shards();
    facts
        .rates()
        .byMetric()
        .forEach(
            (metric, rates) -> {
              boolean known =
                  !shards.isEmpty()
                      && !rules.isBlindTo(metric)
                      && (metric == Metric.WRITES || rates.total().size() >= shards.size());
              add(
                  Labels.of(metric),
                  metric.isPolled(),
                  facts.now(),
                  known ? rates.sum() : Double.NaN,
                  0);
            });
    if (facts.knowsCollections()) {
      List<Resources.Disk> disks = List.copyOf(disksOf(facts).values());
      add(
          Labels.of(Resource.DISK),
          true,
          facts.now(),
          disks.isEmpty()
              ? Double.NaN
              : (double) disks.stream().mapToLong(Resources.Disk::usedBytes).sum(),
          (double) disks.stream().mapToLong(Resources.Disk::totalBytes).sum());
      Routers routers = facts.load().polled().routers();
      add(
          ROUTERS,
          true,
          facts.now(),
          routers.sumOf(RouterLoad::scattered),
          routers.sumOf(RouterLoad::filtered));
    }
  }

  /** By shard. Empty unless each one's has been read at about this time. */
  static Map<String, Resources.Disk> disksOf(ClusterFacts facts) {
    Resources resources = facts.catalog().resources();
    Map<String, Resources.Disk> disks =
        new TreeMap<>(requireNonNullElse(resources.disks(), Map.of()));
    disks.keySet().removeIf(shard -> facts.shape().shard(shard).isEmpty());
    return disks.size() == facts.shape().shards().size()
            && Math.abs(facts.now() - resources.readAt()) <= DISKS_HOLD_SECONDS
        ? disks
        : Map.of();
  }

  /** Of those that have ever been known. */
  Map<Resource, LoadHistory> byResource() {
    Map<Resource, LoadHistory> all = new EnumMap<>(Resource.class);
    for (Resource resource : Resource.values()) {
      all.put(resource, histories.get(Labels.of(resource)));
    }
    all.values().removeIf(history -> history.minutes().end() == 0);
    return all;
  }

  /** Of the operations that go to all shards, with those that could have beside them. */
  LoadHistory scatter() {
    return histories.get(ROUTERS);
  }

  void bridge(long from, long until) {
    histories.bridge(from, until);
  }

  private void add(String key, boolean polled, long now, double rate, double beside) {
    LoadHistory before = histories.before(key, polled, now);
    LoadHistory after = Double.isNaN(rate) ? before.withAHole(now) : before.plus(now, rate, beside);
    if (after.minutes().end() > 0) {
      histories.put(key, after);
    }
  }
}
