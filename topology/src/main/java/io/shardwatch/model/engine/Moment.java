package io.shardwatch.model.engine;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.load.ClusterLoad;
import io.shardwatch.model.load.Load;
import io.shardwatch.model.load.PolledLoad;
import io.shardwatch.model.load.Rates;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.routing.Shard;

/**
 * The end of a slice, and the cluster as it was then.
 *
 * @param load the shard window
 * @param rates the same by shard, with what zones pin
 * @param polled the reads and operation time of that window
 * @param watchedSeconds how long the feed has run without a gap
 */
record Moment(
    long now,
    ClusterShape shape,
    ClusterLoad load,
    Rates rates,
    PolledLoad polled,
    long watchedSeconds) {
  Load metrics() {
    return new Load(shape.shards().stream().map(Shard::id).toList(), load, polled);
  }

  ClusterTime time() {
    return ClusterTime.of(now, 0);
  }
}
