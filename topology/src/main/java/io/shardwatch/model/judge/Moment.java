package io.shardwatch.model.judge;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.rules.ClusterLoad;

/**
 * The end of a slice, and the cluster as it was then.
 *
 * @param load the shard window
 */
record Moment(long now, ClusterShape shape, ClusterLoad load) {

  ClusterTime time() {
    return ClusterTime.of(now, 0);
  }
}
