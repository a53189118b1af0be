package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.explain.Script;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.facts.load.Rates;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.plan.Projection.Caveat;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WhatIfTest extends Planning {
  private static final Source TENANT = new Source("k", at(1500));
  private static final String DIVISIBLE = "{k: 1, n: 'hashed'}";

  private boolean played;

  @Test
  void aNewShardGetsTheLowestKeysOfEachOtherAndTheLoadThatIsOnThem() {
    even("db.orders").writes(60, 1000, 1050);

    Projection answer = ask(new WhatIf.Shards(1));

    // The balancer stops within three chunk sizes, with about 14 of the 80 MB on the new shard.
    assertThat(answer.then().bytes().get("new shard 1") / ModelCollection.CHUNK_BYTES)
        .isBetween(13.0, 16.0);
    assertThat(answer.then().writes().get("new shard 1"))
        .isCloseTo(60 + 160 * 14.0 / 80, within(7.0));
    assertThat(Rates.free(answer.then().writes()).sum()).isCloseTo(220, within(2.0));
    assertThat(answer.caveats()).isEmpty();
  }

  @Test
  void zonesAStoppedBalancerAndUnknownDataKeepANewShardEmpty() {
    cluster = new ModelCluster(1, "eu", "eu", "eu", "eu");
    even("db.zoned").zone("eu", 0, 4000);
    even("db.stopped").balancing = Balancing.OFF_FOR_THE_COLLECTION;
    cluster.sharded("db.unknown", "{k: 1}").writes(40, 0, 4000);

    Projection answer = ask(new WhatIf.Shards(1));

    assertThat(answer.then().writes().get("new shard 1")).isZero();
    assertThat(answer.caveats())
        .isEqualTo(
            Map.of(
                Caveat.ZONED,
                List.of("db.zoned"),
                Caveat.BALANCER_OFF,
                List.of("db.stopped"),
                Caveat.NOT_KNOWN,
                List.of("db.unknown")));
  }

  @Test
  void aRemovedShardIsDrainedButForWhatTheBalancerDoesNotMove() {
    even("db.orders").stores(6, 1000, 4000);
    cluster.unsharded("db.whole").writes(5, 0, 10);

    Projection answer = ask(new WhatIf.Shards(-1));

    assertThat(answer.named()).containsExactly("shard0");
    assertThat(answer.then().writes().get("shard0")).isCloseTo(5, within(0.5));
    assertThat(answer.then().writes().get("shard2")).isCloseTo(160 / 3.0, within(7.0));
    assertThat(answer.caveats()).isEqualTo(Map.of(Caveat.NOT_DRAINED, List.of("db.whole")));
  }

  @Test
  void writesThatAreTooFewToPlaceLeaveARemovedShardWithItsData() {
    cluster
        .sharded("db.quiet", "{k: 1}")
        .stores(80, 0, 4000)
        .stores(6, 1000, 4000)
        .writes(0.2, 0, 1000);

    Projection answer = ask(new WhatIf.Shards(-1));

    assertThat(answer.caveats()).containsOnlyKeys(Caveat.FEW_WRITES);
    assertThat(answer.named()).containsExactly("shard0");
    assertThat(answer.now().writes().get("shard0")).isGreaterThan(0.1);
    assertThat(answer.then().writes().get("shard0")).isCloseTo(0, within(1e-9));
    assertThat(Rates.free(answer.then().writes()).sum())
        .isCloseTo(answer.now().writes().get("shard0"), within(1e-9));
  }

  @Test
  void aTenantThatWouldHeatItsShardGetsMovesThatHoldOnceItHasGrown() {
    ModelCollection orders =
        cluster
            .sharded("db.orders", DIVISIBLE)
            .stores(80, 0, 4000)
            .writes(160, 0, 4000)
            .writes(20, 1500, 1501);

    Projection answer = ask(new WhatIf.Grows(TENANT, 8));

    assertThat(answer.then().hot()).containsExactly("shard1");
    assertThat(answer.then().writes().get("shard1")).isCloseTo(200, within(20.0));
    assertThat(answer.planned().hot()).isEmpty();
    orders.writes(140, 1500, 1501);
    cluster.carryOut(answer.plans().get(0));
    assertShares(answer.planned());
  }

  @Test
  void aTenantThatIsOneValueGetsARefineFirstWhetherItGrowsOrIsNew() {
    even("db.orders").writes(20, 1500, 1501);

    assertThat(
            List.of(
                ask(new WhatIf.Grows(TENANT, 10)),
                ask(new WhatIf.Arrives(new Source("k", at(9000)), 1, 1e9))))
        .allSatisfy(
            answer ->
                assertThat(answer.plans())
                    .singleElement()
                    .satisfies(
                        plan -> {
                          assertThat(plan.cure()).isEqualTo(Remedy.REFINE);
                          assertThat(plan.key().fields()).startsWith("k").hasSize(2);
                        }));
  }

  @Test
  void aBusyNewTenantsEmptyRangeIsDealtOutBeforeItComes() {
    ModelCollection orders =
        cluster.sharded("db.orders", DIVISIBLE).stores(80, 0, 4000).writes(160, 0, 4000);
    var tenant = new Source("k", at(9000));

    Projection answer = ask(new WhatIf.Arrives(tenant, 200, 1e6));

    assertThat(answer.named()).containsExactly("shard3");
    assertThat(answer.then().hot()).containsExactly("shard3");
    assertThat(ask(new WhatIf.Arrives(tenant, 5, 1e6)).plans()).isEmpty();
    cluster.carryOut(answer.plans().get(0));
    orders.writes(200, 9000, 9001);
    assertShares(answer.planned());
    assertThat(answer.planned().hot()).isEmpty();
  }

  @Test
  void anIsolatedTenantHasItsShardToItselfInEachOfItsCollections() {
    cluster
        .sharded("db.orders", DIVISIBLE)
        .stores(80, 0, 4000)
        .stores(2, 1500, 1501)
        .writes(160, 0, 4000)
        .writes(30, 1500, 1501);
    even("db.carts").writes(10, 1500, 1501);

    Projection answer = ask(new WhatIf.Isolated(TENANT, 1));

    assertThat(answer.named()).containsExactly("shard1");
    assertThat(answer.then().writes().get("shard1")).isCloseTo(40, within(4.0));
    assertThat(answer.plans())
        .hasSize(2)
        .allSatisfy(
            plan -> {
              assertThat(
                      KeyRange.tile(
                          plan.stepsOf(Step.Zone.class).stream()
                              .map(step -> step.range().range())
                              .toList()))
                  .isTrue();
              assertThat(Script.canUndo(plan)).isTrue();
            });
  }

  @Test
  void aQuestionThatCannotBeAnsweredSaysWhy() {
    even("db.orders").writes(20, 1500, 1501);

    Map.of(
            new WhatIf.Shards(-4), "one must be left",
            new WhatIf.Grows(Source.parse("{k: '1500'}"), 2),
                "whose shard key starts with k; check its type",
            new WhatIf.Grows(Source.parse("{org: Long('1')}"), 2), "starts with org",
            new WhatIf.Arrives(TENANT, 1, 1), "ask how it grows")
        .forEach(
            (question, why) ->
                assertThatThrownBy(() -> ask(question))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(why));
  }

  private Projection ask(WhatIf question) {
    cluster.play(played ? 0 : 200);
    played = true;
    return cluster.view().whatIf(question);
  }

  private void assertShares(Projection.Spread spread) {
    Rates real = cluster.load();
    Rates predicted = Rates.free(spread.writes());
    spread
        .writes()
        .forEach(
            (shard, rate) ->
                assertThat(real.on(shard) / real.sum())
                    .as(shard)
                    .isCloseTo(rate / predicted.sum(), within(0.03)));
  }
}
