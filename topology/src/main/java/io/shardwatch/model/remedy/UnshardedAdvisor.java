package io.shardwatch.model.remedy;

import io.shardwatch.model.Figures;
import io.shardwatch.model.alert.Remedy;
import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.routing.Shard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The remedy for an unsharded collection that heats its shard. */
public final class UnshardedAdvisor {
  /** A move must leave both shards this far below the hot one, or it only moves the hot spot. */
  private static final double MAX_RATE_AFTER_MOVE = 0.8;

  private UnshardedAdvisor() {}

  /**
   * @param rate the collection's writes per second
   */
  public static Remedy of(
      String namespace, double rate, String shard, Map<String, Double> rates, ClusterShape shape) {
    if (!shape.sharded()) {
      return Remedy.advice(
          "This is a replica set without shards. Give it larger servers, or make it a sharded"
              + " cluster and shard "
              + namespace
              + '.');
    }
    var commands = new Commands(namespace);
    boolean canMove = shape.isAtLeast(8);
    double hot = rates.getOrDefault(shard, 0.0);
    Optional<String> coolest =
        shape.shards().stream()
            .filter(other -> !other.draining() && !other.id().equals(shard))
            .map(Shard::id)
            .min(Comparator.comparingDouble(other -> rates.getOrDefault(other, 0.0)));
    if (canMove
        && coolest.isPresent()
        && rates.getOrDefault(coolest.get(), 0.0) + rate <= MAX_RATE_AFTER_MOVE * hot) {
      return new Remedy(
          "Move %s to %s, which should take %s from %s to about %s."
              .formatted(
                  namespace, coolest.get(), shard, Figures.amount(hot), Figures.rate(hot - rate)),
          List.of(commands.moveCollection(coolest.get())),
          List.of());
    }
    List<String> steps =
        new ArrayList<>(
            List.of(
                commands.createIndex(KeyPattern.HASHED_ID), commands.shard(KeyPattern.HASHED_ID)));
    if (canMove) {
      steps.add(commands.redistribute(KeyPattern.HASHED_ID));
    }
    return new Remedy(
        "Shard %s%s. %s spreads its writes; if most queries filter on another field with many values, start the key with that.%s"
            .formatted(
                namespace,
                canMove ? ", since moving it would only move the hot spot" : "",
                KeyPattern.HASHED_ID,
                canMove
                    ? " The last step spreads the data at once."
                    : " The balancer then spreads the data, once it exceeds three chunk sizes."),
        steps,
        List.of());
  }
}
