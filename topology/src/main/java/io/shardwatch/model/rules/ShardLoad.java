package io.shardwatch.model.rules;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Figures;
import io.shardwatch.model.routing.ClusterShape;
import java.util.List;
import java.util.Map;

/** One shard's write rate beside its peers' mean. */
public record ShardLoad(String shard, double rate, List<String> peers, double peerRate) {

  public static List<ShardLoad> of(ClusterShape shape, Map<String, Double> rates) {
    return shape.shards().stream()
        .map(
            shard -> {
              List<String> peers = shape.peersOf(shard);
              return new ShardLoad(
                  shard.id(),
                  rates.getOrDefault(shard.id(), 0.0),
                  peers,
                  peers.stream()
                      .mapToDouble(peer -> rates.getOrDefault(peer, 0.0))
                      .average()
                      .orElse(0));
            })
        .toList();
  }

  /** The rate from which the shard is hot; infinite with neither peers nor a capacity. */
  public double hotLine(ShardLimits limits) {
    return Math.min(
        skewLine(limits), requireNonNullElse(limits.capacityOf(shard), Double.POSITIVE_INFINITY));
  }

  double skewLine(ShardLimits limits) {
    return peers.isEmpty()
        ? Double.POSITIVE_INFINITY
        : Math.max(limits.minRate(), limits.hotRatio() * peerRate);
  }

  /** The start of a sentence. */
  String describe(ShardLimits limits) {
    var text = new StringBuilder(shard).append(" takes ").append(Figures.rate(rate));
    if (!peers.isEmpty()) {
      text.append(
          peerRate == 0
              ? " while its peers take none"
              : ", %s× its peers' mean of %s"
                  .formatted(Figures.amount(rate / peerRate), Figures.amount(peerRate)));
    }
    Double capacity = limits.capacityOf(shard);
    if (capacity != null) {
      text.append(
          ", which is %s of its capacity of %s"
              .formatted(Figures.percent(rate / capacity), Figures.count(capacity)));
    }
    return text.toString();
  }

  Map<String, Double> figures(ShardLimits limits) {
    return Map.of(
        "writesPerSecond", rate, "peerWritesPerSecond", peerRate, "limit", hotLine(limits));
  }
}
