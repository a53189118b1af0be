package io.shardwatch.model.facts.load;

import io.shardwatch.model.Limits;
import io.shardwatch.model.Sorting;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Every metric over one window, by shard and by collection. A shard is absent from a result where
 * that metric is unknown for it, and has a zero only where it is known to be idle.
 *
 * @param polled has the operations and the time behind reads and busy time
 */
public record Load(List<String> shards, ClusterLoad written, PolledLoad polled) {
  public Map<String, Double> byShard(Metric metric) {
    return whereKnown(rateByShard(metric, written::all, polled::byShard));
  }

  public Map<String, Double> byShard(Metric metric, String namespace) {
    return whereKnown(rateByShard(metric, namespace));
  }

  /** A collection's rate on all shards together; NaN where any part of it is unknown. */
  public double totalOf(Metric metric, String namespace) {
    return shards.stream().mapToDouble(rateByShard(metric, namespace)).sum();
  }

  /** Whether so many writes are missing that the metric would read too low. */
  public boolean isBlindTo(Metric metric) {
    return !metric.isPolled() && written.hasBlindSpot();
  }

  /** The collections that had any load in the window. */
  public Set<String> namespaces() {
    Set<String> all = new TreeSet<>(written.byCollection().keySet());
    all.addAll(polled.byCollection().keySet());
    return all;
  }

  /**
   * All collections that can be among the busiest in a metric, found without working out each one's
   * rates. A poll names only its busiest.
   *
   * @param combine makes one figure of a collection's shards
   */
  public Set<String> busiest(Metric metric, LongBinaryOperator combine) {
    if (metric.isPolled()) {
      return new TreeSet<>(polled.byCollection().keySet());
    }
    ToLongFunction<WriteCounts> amount =
        metric == Metric.WRITES ? WriteCounts::total : WriteCounts::writtenBytes;
    return Sorting.by(
            List.copyOf(written.byCollection().entrySet()),
            one -> -one.getValue().byShard().values().stream().mapToLong(amount).reduce(0, combine))
        .stream()
        .limit(Limits.SHOWN_COLLECTIONS)
        .map(Map.Entry::getKey)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private ToDoubleFunction<String> rateByShard(Metric metric, String namespace) {
    return rateByShard(
        metric,
        () -> written.byCollection().getOrDefault(namespace, ShardCounts.NONE),
        () -> polled.byShard(namespace));
  }

  /** NaN where it is unknown. Only the source that the metric needs is asked for. */
  private ToDoubleFunction<String> rateByShard(
      Metric metric, Supplier<ShardCounts> counts, Supplier<Map<String, Effort>> efforts) {
    return switch (metric) {
      case WRITES -> perSecond(counts.get(), WriteCounts::total);
      case WRITE_BYTES ->
          perSecond(
              counts.get(),
              its ->
                  ClusterLoad.isNotable(its.unsized(), its.sized())
                      ? Double.NaN
                      : (double) its.writtenBytes());
      case READS -> wherePolled(efforts.get(), Effort::reads);
      case BUSY_TIME -> wherePolled(efforts.get(), Effort::busyTime);
    };
  }

  private ToDoubleFunction<String> perSecond(
      ShardCounts counts, ToDoubleFunction<WriteCounts> amount) {
    return shard ->
        amount.applyAsDouble(counts.byShard().getOrDefault(shard, WriteCounts.NONE))
            / written.seconds();
  }

  private static ToDoubleFunction<String> wherePolled(
      Map<String, Effort> efforts, ToDoubleFunction<Effort> rate) {
    return shard -> {
      Effort effort = efforts.get(shard);
      return effort == null ? Double.NaN : rate.applyAsDouble(effort);
    };
  }

  private Map<String, Double> whereKnown(ToDoubleFunction<String> rateByShard) {
    Map<String, Double> rates = new TreeMap<>();
    for (String shard : shards) {
      double rate = rateByShard.applyAsDouble(shard);
      if (!Double.isNaN(rate)) {
        rates.put(shard, rate);
      }
    }
    return rates;
  }

  /**
   * A shard is absent from the total where the metric is unknown for it.
   *
   * @param zonesOf says how much of a collection's load is pinned
   */
  public Rates rates(Metric metric, Function<String, ZoneShares> zonesOf) {
    var zoned = new Rates.Builder();
    for (String namespace : namespaces()) {
      ZoneShares zones = zonesOf.apply(namespace);
      if (!zones.byShard().isEmpty()) {
        zoned.add(zones.applyTo(byShard(metric, namespace)), 1);
      }
    }
    return new Rates(byShard(metric), zoned.build().pinned());
  }
}
