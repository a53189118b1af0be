package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * The load to explain: that of the collection that does most to heat a shard.
 *
 * @param rate per second
 * @param growing whether they are still growing, so that a key may be at fault before it has
 *     reached its own limit
 */
public record Excess(String shard, String namespace, double rate, boolean growing) {
  /** Closer to its peers than this, a shard has no excess to speak of, only a load. */
  private static final double SKEWED_FROM = 1.1;

  /**
   * Empty without any collection.
   *
   * @param rateOf gives one collection's rate on the shard, in the symptom's metric
   * @param ratesOf and its rates on all shards, which costs more
   */
  public static Optional<Excess> behind(
      Symptom.OfShard symptom,
      Collection<String> namespaces,
      ClusterShape shape,
      ToDoubleFunction<String> rateOf,
      Function<String, Rates> ratesOf) {
    Shard shard = shape.shard(symptom.shard()).orElseThrow();
    double whole = symptom.reading().rate();
    double usual = requireNonNullElse(symptom.reading().usualRate(), 0.0);
    boolean growing = symptom instanceof Symptom.Heating;
    double rise = symptom instanceof Symptom.Heating heating ? heating.rise() : whole;
    boolean overPeers = growing ? whole - usual >= rise / 2 : whole > SKEWED_FROM * usual;
    String largest = null;
    double most = Double.NEGATIVE_INFINITY;
    for (String namespace : namespaces) {
      double rate = rateOf.applyAsDouble(namespace);
      if (rate > most && overPeers) {
        rate -= ShardLoad.of(shape, shard, ratesOf.apply(namespace)).usualRate();
      }
      if (rate > most) {
        largest = namespace;
        most = rate;
      }
    }
    return largest == null
        ? Optional.empty()
        : Optional.of(new Excess(shard.id(), largest, Math.min(rise, most), growing));
  }
}
