package io.shardwatch.model.engine;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Routers;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.rules.forecast.LoadHistory;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of how much room the cluster has.
 *
 * @param at in epoch seconds
 * @param headroom beside each limit that is known, the tightest first
 * @param unlimited the metrics for which some shard has no capacity
 * @param reshard null without disks or sizes
 * @param scatter the routers' operations that go to all shards, with those that could have beside
 *     them
 */
public record CapacityReport(
    long at,
    List<Headroom> headroom,
    List<Metric> unlimited,
    List<ShardRoom> shards,
    @Nullable ReshardRoom reshard,
    List<Obstacle> obstacles,
    Routers routers,
    LoadHistory scatter) {

  /**
   * @param peaks the busiest ten minutes of the last week, in each metric that is known
   */
  public record ShardRoom(
      String shard,
      Map<Metric, Double> peaks,
      Map<Metric, Double> capacities,
      Resources.@Nullable Disk disk,
      @Nullable Slowdown slowdown) {}

  /**
   * Whether the largest collection could still be resharded.
   *
   * @param shard the one with the least space to spare
   * @param lastDay when that is used up, if the collection grows as the disks fill; null where that
   *     is not in sight
   */
  public record ReshardRoom(
      String namespace,
      String shard,
      double neededBytes,
      double freeBytes,
      @Nullable Expectation lastDay) {}

  /**
   * Writes that stay together however many shards there are.
   *
   * @param name of the collection or the zone
   * @param value the indivisible one, under that key
   */
  public record Obstacle(
      Kind kind, String name, double rate, @Nullable KeyPattern key, @Nullable KeyValue value) {

    /** Why they stay together. */
    public enum Kind {
      RISING_KEY,
      UNSHARDED_COLLECTION,
      INDIVISIBLE_VALUE,
      ZONE
    }
  }
}
