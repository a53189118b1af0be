package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.Collections;

/** Lets a model cluster raise its alerts, and holds their plans to the true load. */
abstract class Planning {
  ModelCluster cluster = ModelCluster.ofFour();

  /** 20 MB and 40 writes/s on each of four shards. */
  ModelCollection even(String namespace) {
    return cluster.sharded(namespace, "{k: 1}").stores(80, 0, 4000).writes(160, 0, 4000);
  }

  Plan plan(ModelCollection collection) {
    return cluster.play(215).planOf(collection);
  }

  void assertEvenAsPredicted(Plan plan) {
    Rates real = assertAsPredicted(plan);
    assertThat(Collections.max(real.total().values()))
        .isLessThan(Leveller.EVEN_ENOUGH * real.sum() / cluster.shape().shards().size());
  }

  Rates assertAsPredicted(Plan plan) {
    cluster.carryOut(plan);
    Rates real = cluster.load();
    Rates predicted = Rates.free(plan.effect().in(Metric.WRITES).together());
    predicted
        .total()
        .forEach(
            (shard, rate) ->
                assertThat(real.on(shard) / real.sum())
                    .as(shard)
                    .isCloseTo(rate / predicted.sum(), within(0.03)));
    return real;
  }

  static KeyValue at(int k) {
    return ModelCollection.at(k);
  }
}
