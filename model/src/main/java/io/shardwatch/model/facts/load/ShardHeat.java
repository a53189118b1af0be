package io.shardwatch.model.facts.load;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One shard in every metric that is known for it. Writes always are.
 *
 * @param unexplained for a metric that can follow from others, its skew as a multiple of what they
 *     account for
 * @param behindBusyTime the metrics that count the operations in which its excess time is spent
 */
public record ShardHeat(
    Map<Metric, ShardLoad> loads, Map<Metric, Double> unexplained, Set<Metric> behindBusyTime) {
  /** Mean sizes differ this much by chance. */
  private static final double LARGER_FROM = 1.25;

  /** Operations queue, so their time grows up to this power of their number. */
  private static final double QUEUEING = 3;

  /** Writes also hold up reads, and reads writes, but less than their own kind. */
  private static final double CROWDING = 2;

  public static ShardHeat ofWrites(ShardLoad writes) {
    return new ShardHeat(Map.of(Metric.WRITES, writes), Map.of(), Set.of());
  }

  /**
   * @param rates of every metric, without the shards for which it is unknown
   * @param floors in each metric, the least that the peers' usual rate counts for
   */
  public static List<ShardHeat> of(
      ClusterShape shape,
      Load load,
      Function<Metric, Rates> rates,
      Function<Metric, Capacities> sizes,
      ToDoubleFunction<Metric> floors) {
    Map<String, WriteCounts> counts = load.written().all().byShard();
    List<ShardHeat> all = new ArrayList<>();
    for (Shard shard : shape.shards()) {
      List<Shard> peers = shape.peersOf(shard);
      ShardLoad writes =
          ShardLoad.among(peers, shard, rates.apply(Metric.WRITES), sizes.apply(Metric.WRITES));
      Map<Metric, ShardLoad> loads = new EnumMap<>(Map.of(Metric.WRITES, writes));
      for (Metric metric : EnumSet.complementOf(EnumSet.of(Metric.WRITES))) {
        Rates known = rates.apply(metric);
        List<Shard> seen =
            peers.stream().filter(peer -> known.total().containsKey(peer.id())).toList();
        Double most = mostToCount(metric, shard.id(), load);
        if (most != null
            && known.total().containsKey(shard.id())
            && 2 * seen.size() >= peers.size()) {
          ShardLoad own = ShardLoad.among(seen, shard, known, sizes.apply(metric));
          loads.put(
              metric,
              new ShardLoad(
                  shard.id(), Math.min(most, own.rate()), own.peers(), own.usualRate(), writes));
        }
      }
      Map<Metric, Double> unexplained = new EnumMap<>(Metric.class);
      unexplained.put(Metric.WRITE_BYTES, sizeBeside(peers, shard, counts) / LARGER_FROM);
      Set<Metric> behind =
          load.polled().hasMostExcessInWrites(shard.id(), peers)
              ? Set.of(Metric.WRITES, Metric.WRITE_BYTES)
              : Set.of(Metric.READS);
      if (loads.containsKey(Metric.BUSY_TIME)) {
        unexplained.put(Metric.BUSY_TIME, unexplainedTime(loads, behind, floors));
      }
      all.add(new ShardHeat(loads, unexplained, behind));
    }
    return all;
  }

  public ShardLoad writes() {
    return requireNonNull(loads.get(Metric.WRITES));
  }

  public String shard() {
    return writes().shard();
  }

  /** Whether the metric's skew only repeats what another metric says. */
  public boolean follows(Metric metric, Strictness strictness) {
    return unexplained.getOrDefault(metric, Double.POSITIVE_INFINITY) <= strictness.scale();
  }

  /** Busy time counts only as far as it is steady, and while the writes behind it are known. */
  private static @Nullable Double mostToCount(Metric metric, String shard, Load load) {
    if (metric != Metric.BUSY_TIME) {
      return Double.POSITIVE_INFINITY;
    }
    return load.written().hasBlindSpot() ? null : load.polled().steadyBusyTime().get(shard);
  }

  /** The mean size of the shard's writes as a multiple of its peers'; 1 where they have none. */
  private static double sizeBeside(
      List<Shard> peers, Shard shard, Map<String, WriteCounts> counts) {
    Function<String, WriteCounts> on = id -> counts.getOrDefault(id, WriteCounts.NONE);
    ToDoubleFunction<String> size =
        id -> (double) on.apply(id).writtenBytes() / Math.max(1, on.apply(id).sized());
    double usual =
        ShardLoad.usual(
            peers.stream().filter(peer -> on.apply(peer.id()).sized() > 0).toList(), size);
    return usual <= 0 ? 1 : size.applyAsDouble(shard.id()) / usual;
  }

  /** More or larger operations account for more time, above all for that of their own kind. */
  private static double unexplainedTime(
      Map<Metric, ShardLoad> loads, Set<Metric> behind, ToDoubleFunction<Metric> floors) {
    double explained = 1;
    for (Map.Entry<Metric, ShardLoad> load : loads.entrySet()) {
      Metric metric = load.getKey();
      if (metric != Metric.BUSY_TIME) {
        double skew =
            load.getValue().rate()
                / Math.max(load.getValue().usualRate(), floors.applyAsDouble(metric));
        explained =
            Math.max(explained, Math.pow(skew, behind.contains(metric) ? QUEUEING : CROWDING));
      }
    }
    // With a floor here too, a few more reads would excuse any time beside idle peers.
    ShardLoad time = requireNonNull(loads.get(Metric.BUSY_TIME));
    return time.rate() / Math.max(time.usualRate(), Double.MIN_NORMAL) / explained;
  }
}
