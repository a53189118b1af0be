package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.review.ReviewInput;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.mongo.routing.Shard;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random clusters with several collections, through the real fold, rules and planner. */
class PlanPropertiesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 12);

  static IntStream seeds() {
    return IntStream.rangeClosed(1, SEEDS);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void loadIsConservedZonesHoldNoShardBecomesHotAndReviewsAgree(int seed) {
    ModelCluster cluster = randomCluster(new SplittableRandom(seed)).play(215);
    Rates before = cluster.load();
    Map<ModelCollection, Plan> plans = new LinkedHashMap<>();
    for (ModelCollection collection : cluster.collections) {
      Optional.ofNullable(cluster.planOf(collection))
          .ifPresent(plan -> plans.put(collection, plan));
    }
    assertThat(cluster.firing()).as("the first collection always has a hot value").isNotEmpty();
    for (Alert alert : cluster.firing()) {
      assertThat(plans.values()).extracting(Plan::id).contains(alert.advice().plan().id());
    }

    plans.forEach(
        (collection, plan) -> {
          assertAReviewOfItsOwnAgrees(cluster.reviewInput(collection), plan);
          assertThat(sum(plan.effect().in(Metric.WRITES).together()))
              .isCloseTo(sum(plan.effect().in(Metric.WRITES).before()), withinPercentage(0.1));
          assertThat(plan.cure()).isNotEqualTo(NoRemedy.FAILED);
          assertThat(plan.risks()).doesNotContain(Risk.SIZES_UNKNOWN);
          collection.uniqueIndexes.forEach(
              index ->
                  plan.newKey()
                      .ifPresent(
                          key ->
                              assertThat(index).startsWith(key.fields().toArray(String[]::new))));
        });

    plans.forEach(
        (collection, plan) -> {
          double spreadBefore = cluster.byteSpread(collection);
          Rates others = before.minus(collection.load(ModelCluster.START));
          cluster.carryOut(plan);
          assertZonesHold(cluster, collection);
          assertNoneBecameHot(cluster, before, others.plus(collection.load(ModelCluster.START)));
          if (collection.key != null
              && collection.zones.isEmpty()
              && !plan.risks().contains(Risk.PINNED)) {
            assertThat(cluster.byteSpread(collection))
                .as("bytes of " + plan)
                .isLessThan(Math.max(Balancer.ACTS_AT, spreadBefore + 1));
          }
        });
    Rates after = cluster.load();
    assertNoneBecameHot(cluster, before, after);
    if (plans.values().stream().noneMatch(plan -> plan.cure() == Remedy.WAIT_FOR_BALANCER)) {
      plans.values().stream()
          .filter(plan -> !plan.steps().isEmpty())
          .forEach(
              plan -> {
                Map<String, Double> predicted = plan.effect().in(Metric.WRITES).together();
                predicted.forEach(
                    (shard, rate) ->
                        assertThat(after.on(shard) / after.sum())
                            .as(shard + " under " + plan)
                            .isCloseTo(rate / sum(predicted), within(0.03)));
              });
    }
  }

  /** A review that is not shown the published plan must come to the same cure, key and load. */
  private static void assertAReviewOfItsOwnAgrees(ReviewInput input, Plan published) {
    Plan own =
        Reviewer.review(
                new ReviewInput(
                    input.whole(), input.recent(), input.findings(), null, input.context()))
            .plan();
    assertThat(own)
        .extracting(Plan::cure, Plan::key)
        .containsExactly(published.cure(), published.key());
    assertThat(Collections.max(own.prediction().together().values()))
        .isCloseTo(
            Collections.max(published.prediction().together().values()), withinPercentage(15));
  }

  private static ModelCluster randomCluster(SplittableRandom random) {
    int shards = random.nextInt(3, 8);
    int inEu = shards / 2;
    boolean zoned = random.nextBoolean();
    var cluster =
        new ModelCluster(
                random.nextLong(),
                IntStream.range(0, shards)
                    .mapToObj(i -> !zoned ? "" : i < inEu ? "eu" : "us")
                    .toArray(String[]::new))
            .version(List.of("6.0.16", "7.0.34", "8.0.23").get(random.nextInt(3)));
    for (int i = 0, count = random.nextInt(2, 5); i < count; i++) {
      int spot = 1000 * random.nextInt(shards) + random.nextInt(400);
      double heat = random.nextInt(60, 160);
      int trouble = i == 0 ? 0 : random.nextInt(5);
      if (trouble == 4) {
        cluster.unsharded("db.c" + i).stores(random.nextInt(1, 20), 0, 1000).writes(heat, 0, 1000);
        continue;
      }
      ModelCollection collection =
          cluster
              .sharded("db.c" + i, trouble == 2 ? "{k: 1, at: 1}" : "{k: 1}")
              .stores(shards * random.nextInt(2, 10), 0, 1000 * shards)
              .writes(shards * random.nextInt(4, 14), 0, 1000 * shards);
      switch (trouble) {
        case 0, 2 ->
            collection.writes(heat, spot, spot + 1).stores(random.nextInt(6), spot, spot + 1);
        case 1 -> collection.writes(heat, spot, spot + random.nextInt(100, 600));
        default -> collection.writes(heat / 4, 0, 1000 * shards);
      }
      if (zoned && random.nextBoolean()) {
        collection.zone("eu", 0, 1000 * inEu);
        if (random.nextBoolean()) {
          collection.zone("us", 1000 * inEu, 1000 * shards);
        }
      }
      if (trouble != 2 && random.nextInt(3) == 0) {
        collection.unique("k", "n");
      }
    }
    return cluster;
  }

  private static void assertZonesHold(ModelCluster cluster, ModelCollection collection) {
    for (ZoneRange zone : collection.zones) {
      assertThat(cluster.shape().shardsIn(zone.zone()))
          .containsAll(
              collection.placement.within(zone.range()).stream().map(PlacedRange::shard).toList());
    }
  }

  /** A shard that was within the noise of its line is not the plan's doing. */
  private static void assertNoneBecameHot(ModelCluster cluster, Rates before, Rates after) {
    for (Shard shard : cluster.shape().shards()) {
      if (pressure(cluster, shard, before) < 0.9) {
        assertThat(pressure(cluster, shard, after))
            .as("%s, from %s to %s", shard.id(), before, after)
            .isLessThan(1);
      }
    }
  }

  private static double pressure(ModelCluster cluster, Shard shard, Rates rates) {
    return rates.on(shard.id())
        / ShardLimits.DEFAULT.hotLine(ShardLoad.of(cluster.shape(), shard, rates, Capacities.NONE));
  }

  private static double sum(Map<String, Double> rates) {
    return Rates.free(rates).sum();
  }
}
