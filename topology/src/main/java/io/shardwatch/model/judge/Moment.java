package io.shardwatch.model.judge;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.rules.ClusterLoad;

/**
 * The end of a slice, and the cluster as it was then.
 *
 * @param load the shard window
 * @param watchedSeconds how long the feed has run without a gap
 */
record Moment(long now, ClusterShape shape, ClusterLoad load, long watchedSeconds) {

  ClusterTime time() {
    return ClusterTime.of(now, 0);
  }
}
