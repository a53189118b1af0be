package io.shardwatch.model.engine.check;

import io.shardwatch.model.alert.Situation;
import io.shardwatch.model.engine.review.StoredInserts;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ZoneShares;
import io.shardwatch.model.keys.Subject;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.ClusterShape;
import org.jspecify.annotations.Nullable;

/** The cluster at the end of a look. A collection with few writes is planned on its sample. */
record StoredSituation(Situation live) implements Situation {
  @Override
  public Subject subjectOf(String namespace) {
    return storedInserts(namespace).fillIn(live.subjectOf(namespace));
  }

  StoredInserts storedInserts(String namespace) {
    return new StoredInserts(ratesOf(namespace).sum(), null);
  }

  @Override
  public long now() {
    return live.now();
  }

  @Override
  public ClusterShape shape() {
    return live.shape();
  }

  @Override
  public Rates rates(Metric metric) {
    return live.rates(metric);
  }

  @Override
  public Rates ratesOf(Metric metric, String namespace) {
    return live.ratesOf(metric, namespace);
  }

  @Override
  public ZoneShares zonesOf(String namespace) {
    return live.zonesOf(namespace);
  }

  @Override
  public @Nullable KeyPattern keyOf(String namespace) {
    return live.keyOf(namespace);
  }

  @Override
  public Subject.Home homeOf(String namespace) {
    return live.homeOf(namespace);
  }

  @Override
  public boolean isDropped(String namespace) {
    return live.isDropped(namespace);
  }
}
