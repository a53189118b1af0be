package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.ClusterFacts;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.Shard;
import org.jspecify.annotations.Nullable;

/**
 * The load to explain: that of the collection that does most to heat a shard.
 *
 * @param rate per second
 * @param growing whether it is still growing, so that a key may be at fault before it has reached
 *     its own limit
 */
record Excess(String shard, String namespace, double rate, boolean growing) {
  /** Closer to its peers than this, a shard has no excess to speak of, only a load. */
  private static final double SKEWED_FROM = 1.1;

  /** Null without any collection. */
  static @Nullable Excess behind(Symptom.OfShard symptom, ClusterFacts facts) {
    Shard shard = facts.shape().shard(symptom.shard()).orElseThrow();
    Metric metric = symptom.metric();
    Load load = facts.load();
    double whole = symptom.reading().rate();
    double usual = requireNonNullElse(symptom.reading().usualRate(), 0.0);
    boolean growing = symptom instanceof Symptom.Heating;
    double rise = symptom instanceof Symptom.Heating heating ? heating.rise() : whole;
    boolean overPeers = growing ? whole - usual >= rise / 2 : whole > SKEWED_FROM * usual;
    String largest = null;
    double most = Double.NEGATIVE_INFINITY;
    for (String namespace :
        (metric.isPolled() ? load.polled().byCollection() : load.written().byCollection())
            .keySet()) {
      double rate =
          metric == Metric.WRITES
              ? load.written().rateOf(namespace, shard.id())
              : load.byShard(metric, namespace).getOrDefault(shard.id(), 0.0);
      if (rate > most && overPeers) {
        rate -= ShardLoad.of(facts.shape(), shard, facts.ratesOf(metric, namespace)).usualRate();
      }
      if (rate > most) {
        largest = namespace;
        most = rate;
      }
    }
    return largest == null ? null : new Excess(shard.id(), largest, Math.min(rise, most), growing);
  }

  /** Something is the cause once it takes half of the excess. */
  boolean isExplainedBy(double other) {
    return other >= rate / 2;
  }
}
