package io.shardwatch.model.alert;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.ClusterShape;
import org.jspecify.annotations.Nullable;

/** The cluster at one moment of event time, as far as plans and outcomes need it. */
public interface Situation {
  /** In epoch seconds. */
  long now();

  ClusterShape shape();

  /** Of all collections, over the shard window. Only writes are sure to be known for a shard. */
  Rates rates(Metric metric);

  /** Of writes. */
  default Rates rates() {
    return rates(Metric.WRITES);
  }

  Rates ratesOf(Metric metric, String namespace);

  /** Of writes. */
  default Rates ratesOf(String namespace) {
    return ratesOf(Metric.WRITES, namespace);
  }

  ZoneShares zonesOf(String namespace);

  /** Null for a collection that is not sharded. */
  @Nullable KeyPattern keyOf(String namespace);

  Subject.Home homeOf(String namespace);

  /** With its recent writes. This reads sketches, and so is costly. */
  Subject subjectOf(String namespace);

  boolean isDropped(String namespace);
}
