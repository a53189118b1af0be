package io.shardwatch.model.facts.load;

import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One shard's rate in one metric, beside its peers'.
 *
 * @param usualRate what the shard would take if it were as full as its peers
 * @param writes the shard's writes, where this is of another metric
 */
public record ShardLoad(
    String shard, double rate, List<String> peers, double usualRate, @Nullable ShardLoad writes) {
  public ShardLoad(String shard, double rate, List<String> peers, double usualRate) {
    this(shard, rate, peers, usualRate, null);
  }

  public static List<ShardLoad> of(ClusterShape shape, Rates rates, Capacities sizes) {
    return shape.shards().stream().map(shard -> of(shape, shard, rates, sizes)).toList();
  }

  public static ShardLoad of(ClusterShape shape, Shard shard, Rates rates, Capacities sizes) {
    return among(shape.peersOf(shard), shard, rates, sizes);
  }

  /** For a rule that is to go by its capacity alone. */
  public ShardLoad withoutPeers() {
    return new ShardLoad(shard, rate, List.of(), usualRate, writes);
  }

  static ShardLoad among(List<Shard> peers, Shard shard, Rates measured, Capacities sizes) {
    Rates rates = sizes.atTheSizeOf(shard.id(), measured);
    double pinned = usualPinned(shard, peers, rates);
    return new ShardLoad(
        shard.id(),
        rates.on(shard.id()),
        peers.stream().map(Shard::id).toList(),
        pinned + usualFree(shard, peers, rates, pinned));
  }

  /** Load in a zone is compared only within that zone. */
  private static double usualPinned(Shard shard, List<Shard> peers, Rates rates) {
    double sum = 0;
    for (String zone : shard.zones()) {
      Map<String, Double> inZone = rates.pinned().getOrDefault(zone, Map.of());
      List<Shard> alike = peers.stream().filter(peer -> peer.zones().contains(zone)).toList();
      sum += usual(alike.isEmpty() ? List.of(shard) : alike, id -> inZone.getOrDefault(id, 0.0));
    }
    return sum;
  }

  /**
   * Free load is compared across all shards. Where the peers have little of it because they are
   * busy with pinned load, moving it there would cool nothing, so it is excused up to that amount.
   */
  private static double usualFree(Shard shard, List<Shard> peers, Rates rates, double usualPinned) {
    if (rates.pinned().isEmpty()) {
      return usual(peers, rates::on);
    }
    ToDoubleFunction<String> free = id -> Math.max(0, rates.on(id) - rates.pinnedOn(id));
    double withTheirPinned =
        usual(peers, id -> free.applyAsDouble(id) + Math.max(0, rates.pinnedOn(id) - usualPinned));
    return Math.min(withTheirPinned, Math.max(usual(peers, free), free.applyAsDouble(shard.id())));
  }

  /**
   * The lower of the mean and the lower median. The median keeps several hot shards from hiding
   * each other.
   */
  static double usual(List<Shard> shards, ToDoubleFunction<String> rateOf) {
    if (shards.isEmpty()) {
      return 0;
    }
    var rates = new double[shards.size()];
    double sum = 0;
    for (int i = 0; i < rates.length; i++) {
      rates[i] = rateOf.applyAsDouble(shards.get(i).id());
      sum += rates[i];
    }
    Arrays.sort(rates);
    return Math.min(sum / rates.length, rates[(rates.length - 1) / 2]);
  }
}
