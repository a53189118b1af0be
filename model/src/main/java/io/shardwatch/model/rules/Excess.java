package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.facts.load.SourceLoad;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Shard;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The load to explain: that of the collection that does most to heat a shard.
 *
 * @param rate per second
 * @param growing whether it is still growing, so that a key may be at fault before it has reached
 *     its own limit
 * @param tenant the one that is rising, or else one that explains half of the shard's excess
 * @param tenantRises whether that tenant's own history gave the forecast
 */
record Excess(
    String shard,
    String namespace,
    double rate,
    boolean growing,
    @Nullable SourceLoad tenant,
    boolean tenantRises) {
  /** Closer to its peers than this, a shard has no excess to speak of, only a load. */
  private static final double SKEWED_FROM = 1.1;

  /** Null without any collection. */
  static @Nullable Excess behind(Symptom.OfShard symptom, ClusterFacts facts, Capacities sizes) {
    Metric metric = symptom.metric();
    Load load = facts.load();
    double whole = symptom.reading().rate();
    double usual = requireNonNullElse(symptom.reading().usualRate(), 0.0);
    Symptom.Heating heating = symptom instanceof Symptom.Heating it ? it : null;
    double rise = heating == null ? whole : heating.rise();
    Source rising = heating == null ? null : heating.source();
    boolean overPeers = heating == null ? whole > SKEWED_FROM * usual : whole - usual >= rise / 2;
    var gauge =
        new Gauge(facts, facts.shape().shard(symptom.shard()).orElseThrow(), sizes, overPeers);
    SourceLoad tenant =
        metric == Metric.WRITES ? gauge.tenant(rising, overPeers ? whole - usual : whole) : null;

    if (tenant != null && tenant.source().equals(rising)) {
      String namespace =
          Collections.max(tenant.byCollection().entrySet(), Map.Entry.comparingByValue()).getKey();
      return new Excess(symptom.shard(), namespace, rise, true, tenant, true);
    }
    Set<String> active =
        (metric.isPolled() ? load.polled().byCollection() : load.written().byCollection()).keySet();
    Map.Entry<String, Double> largest =
        gauge.largest(
            rising != null && active.contains(rising.name()) ? Set.of(rising.name()) : active,
            metric);
    return largest == null
        ? null
        : new Excess(
            symptom.shard(),
            largest.getKey(),
            Math.min(rise, largest.getValue()),
            heating != null,
            tenant,
            false);
  }

  /** Measures what a part of the load adds to a shard: beyond its peers, or else as it is. */
  private record Gauge(ClusterFacts facts, Shard shard, Capacities sizes, boolean overPeers) {
    double of(Rates rates) {
      return rates.on(shard.id())
          - (overPeers ? ShardLoad.of(facts.shape(), shard, rates, sizes).usualRate() : 0);
    }

    @Nullable SourceLoad tenant(@Nullable Source rising, double excess) {
      return facts.tenants().listed().stream()
          .filter(
              one ->
                  (rising != null && rising.isTenant())
                      ? one.source().equals(rising)
                      : of(one.byShard()) >= excess / 2)
          .max(Comparator.comparingDouble(one -> of(one.byShard())))
          .orElse(null);
    }

    Map.@Nullable Entry<String, Double> largest(Set<String> namespaces, Metric metric) {
      Map.Entry<String, Double> largest = null;
      for (String namespace : namespaces) {
        double most = largest == null ? Double.NEGATIVE_INFINITY : largest.getValue();
        double rate =
            metric == Metric.WRITES
                ? facts.load().written().rateOf(namespace, shard.id())
                : facts.load().byShard(metric, namespace).getOrDefault(shard.id(), 0.0);
        // Comparing with the peers is costly, and can only lower it.
        rate = (overPeers && rate > most) ? of(facts.ratesOf(metric, namespace)) : rate;
        largest = rate > most ? Map.entry(namespace, rate) : largest;
      }
      return largest;
    }
  }

  /** Something is the cause once it takes half of the excess. */
  boolean isExplainedBy(double other) {
    return other >= rate / 2;
  }

  /** Where one tenant is known to be rising, no other's values are to blame, however heavy. */
  boolean mayBlame(KeyValue value) {
    return !tenantRises || value.prefix(1).equals(requireNonNull(tenant).source().value());
  }
}
