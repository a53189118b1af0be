package io.shardwatch.model.engine;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.load.ClusterLoad;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.PolledLoad;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.mongo.routing.Shard;
import java.util.Map;

/**
 * The end of a slice, and the cluster as it was then.
 *
 * @param load the shard window
 * @param byMetric every metric by shard, with what zones pin
 * @param polled the reads and operation time of that window
 * @param watchedSeconds how long the feed has run without a gap
 */
record Moment(
    long now,
    ClusterShape shape,
    ClusterLoad load,
    Map<Metric, Rates> byMetric,
    PolledLoad polled,
    long watchedSeconds) {
  /** Of writes. */
  Rates rates() {
    return rates(Metric.WRITES);
  }

  /** Without the shards for which a metric other than writes is unknown. */
  Rates rates(Metric metric) {
    return byMetric.getOrDefault(metric, Rates.NONE);
  }

  Map<String, Double> ratesOf(Metric metric, String namespace) {
    return metric == Metric.WRITES ? load.ratesOf(namespace) : metrics().byShard(metric, namespace);
  }

  Load metrics() {
    return new Load(shape.shards().stream().map(Shard::id).toList(), load, polled);
  }

  ClusterTime time() {
    return ClusterTime.of(now, 0);
  }
}
