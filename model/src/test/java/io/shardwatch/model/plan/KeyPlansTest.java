package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.explain.PlanText;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPlansTest extends Planning {
  @Test
  void anEarlierPlanForMovesGivesWayToAReshard() {
    cluster = new ModelCluster(1, "eu", "eu", "us");
    ModelCollection orders = cluster.sharded("db.orders", "{k: 1}").writes(200, 1100, 1600);
    ModelCollection events = cluster.sharded("db.events", "{k: 1, at: 1}").zone("eu", 0, 2000);
    cluster.play(215);
    events.writes(100, 5, 6);
    cluster.play(300);

    assertThat(cluster.planOf(orders).cure())
        .as("shard0 is hot now")
        .isEqualTo(NoRemedy.COOL_OTHERS_FIRST);
    assertThat(cluster.planOf(events)).extracting(Plan::cure).isEqualTo(Remedy.RESHARD);
    cluster.carryOut(cluster.planOf(events));
    assertEvenAsPredicted(cluster.play(420).planOf(orders));
  }

  @Test
  void plansThatEachNeedTheOthersDoNotBlockEachOther() {
    cluster = new ModelCluster(1, "eu", "eu", "us");
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .unique("k", "n")
            .stores(6.4, 0, 3000)
            .stores(3.2, 1777, 1778)
            .writes(18, 0, 3000)
            .writes(102, 1777, 1778);
    ModelCollection users =
        cluster.unsharded("db.users").unique("n").stores(4, 0, 1000).writes(105, 0, 1000);
    ModelCollection events =
        cluster
            .sharded("db.events", "{k: 1, at: 1}")
            .zone("eu", 0, 2000)
            .zone("us", 2000, 3000)
            .stores(1.6, 5, 6)
            .stores(0.8, 2005, 2006)
            .writes(36, 5, 6)
            .writes(9, 2005, 2006);
    cluster.play(260);
    List<Plan> plans = Stream.of(orders, users, events).map(cluster::planOf).toList();

    assertThat(plans)
        .extracting(Plan::cure)
        .containsExactly(Remedy.REFINE, Remedy.SHARD, Remedy.RESHARD);
    plans.subList(1, 3).forEach(cluster::carryOut);
    assertEvenAsPredicted(plans.get(0));
  }

  @Test
  void aHotValueIsRefinedWithAFieldOfItsUniqueIndexAndSpread() {
    ModelCollection orders =
        even("db.orders").stores(1.5, 1500, 1501).writes(200, 1500, 1501).unique("k", "n");
    Plan plan = plan(orders.updates("{k: 1, n: 2}", "status"));

    KeyPattern refined = KeyPattern.parse("{k: 1, n: 'hashed'}");
    assertThat(plan.steps()).startsWith(new Step.CreateIndex(refined), new Step.Refine(refined));
    assertThat(plan.needsConfirmation()).isFalse();
    assertThat(cluster.firing())
        .hasSizeGreaterThan(1)
        .allMatch(alert -> alert.advice().plan().id().equals(plan.id()));
    assertEvenAsPredicted(plan);
  }

  @Test
  void aValueTooLargeToMoveIsSpreadSoThatTheBalancerHasNothingLeftToDo() {
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .stores(8, 0, 1000)
            .stores(16, 2000, 4000)
            .stores(48, 1500, 1501)
            .writes(40, 0, 1000)
            .writes(80, 2000, 4000)
            .writes(140, 1500, 1501);
    Plan plan = plan(orders);

    assertThat(plan.cure()).isEqualTo(Remedy.REFINE);
    assertThat(plan.risks()).doesNotContain(Risk.BALANCER_AT_WORK);
    assertEvenAsPredicted(plan);
    assertThat(cluster.byteSpread(orders)).isLessThan(Balancer.ACTS_AT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          8.0.4  |              |             | _id | true
          7.0.14 | k n          |             | n   | true
          8.0.4  | k n          |             | n   | false
          6.0.15 |              | {k: 1, n: 2}| n   | true
          6.0.15 | k n          | {k: 1, n: 2}| n   | false
          """)
  void aSuffixNeedsConfirmingUnlessTheWritesAreKnownToCarryIt(
      String version, String unique, String filter, String suffix, boolean confirm) {
    ModelCollection orders = even("db.orders").stores(1.5, 1500, 1501).writes(200, 1500, 1501);
    if (unique != null) {
      orders.unique(unique.split(" "));
    }
    if (filter != null) {
      orders.filter(filter, CollectionDetails.WriteKind.UPSERT_ONE);
    }
    orders.queries.replaceAll(query -> query.updating(List.of()));
    orders.updates("{}", "status");
    cluster.version(version);
    Plan plan = plan(orders);

    assertThat(plan.key()).isEqualTo(new KeyPattern(List.of("k", suffix), 1));
    assertThat(plan.needsConfirmation()).isEqualTo(confirm);
  }

  @Test
  void writesWhoseFiltersWereNotKeptMayLackTheSuffix() {
    ModelCollection orders =
        even("db.orders")
            .writes(200, 1500, 1501)
            .filter("{k: 7, _id: 1}", WriteKind.ONE)
            .filter(Query.unknownFilter().toJson(), WriteKind.UPSERT_MANY);

    assertThat(plan(orders).risks()).contains(Risk.WRITES_MAY_FAIL);
  }

  @Test
  void noKeyIsAdvisedThatAUniqueIndexForbids() {
    Plan plan = plan(even("db.orders").writes(200, 1500, 1501).unique("k"));

    assertThat(plan.cure()).isEqualTo(NoRemedy.NO_GOOD_KEY);
    assertThat(plan.steps()).isEmpty();
  }

  @Test
  void noKeyIsAdvisedThatWouldBreakAKnownWrite() {
    Plan plan =
        plan(
            even("db.orders")
                .writes(200, 1500, 1501)
                .filter("{k: 7}", CollectionDetails.WriteKind.UPSERT_MANY));

    assertThat(plan.cure()).isEqualTo(NoRemedy.NO_GOOD_KEY);
  }

  @ParameterizedTest
  @CsvSource({"6.0.16,NO_GOOD_KEY", "8.0.23,REFINE"})
  void underADefaultCollationAHashedFieldBreaksUpsertsOfOlderServers(String version, Cure cure) {
    ModelCollection orders =
        even("db.orders")
            .writes(200, 1500, 1501)
            .filter("{k: 7, _id: 1}", CollectionDetails.WriteKind.UPSERT_ONE);
    orders.collated = true;
    cluster.version(version);
    Plan plan = plan(orders);

    assertThat(plan.cure()).isEqualTo(cure);
    assertThat(plan.needsConfirmation()).isEqualTo(cure == Remedy.REFINE);
  }

  @Test
  void noKeyHelpsOneHotDocument() {
    ModelCollection orders = even("db.orders");
    orders.flows.add(new ModelCollection.Flow(200, 7, 8, Operation.UPDATE));

    assertThat(plan(orders))
        .extracting(Plan::cure, Plan::steps)
        .containsExactly(NoRemedy.ONE_DOCUMENT, List.of());
  }

  @Test
  void valuesThatNoShardCanTakeWholeAreDivided() {
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .writes(160, 0, 4000)
            .writes(40, 500, 501)
            .writes(40, 501, 502)
            .writes(40, 502, 503);
    Plan plan = plan(orders);

    assertThat(cluster.firing())
        .extracting(alert -> alert.finding().causeKind())
        .containsExactly(Cause.Kind.HOT_RANGE);
    assertThat(plan.cure()).isEqualTo(Remedy.REFINE);
    assertEvenAsPredicted(plan);
  }

  @Test
  void aRisingKeyIsReshardedWithinItsZones() {
    cluster = new ModelCluster(1, "eu", "eu", "us", "us");
    ModelCollection events =
        cluster
            .sharded("db.events", "{k: 1, at: 1}")
            .zone("eu", 0, 2000)
            .zone("us", 2000, 4000)
            .stores(20, 5, 6)
            .stores(20, 2005, 2006)
            .writes(240, 5, 6)
            .writes(40, 2005, 2006);
    Plan plan = plan(events);

    assertThat(plan.key()).isEqualTo(KeyPattern.parse("{k: 1, at: 'hashed'}"));
    assertThat(plan.needsConfirmation()).as("the key has the same fields").isFalse();
    assertThat(plan.stepsOf(Step.Reshard.class).get(0).zones())
        .extracting(ZoneRange::zone)
        .containsExactly("eu", "us");
    assertThat(plan.effect().in(Metric.WRITES).together().get("shard1"))
        .isCloseTo(120, within(5.0));
    assertThat(plan.effect().in(Metric.WRITES).together().get("shard3")).isCloseTo(20, within(5.0));
    assertAsPredicted(plan);
  }

  @Test
  void aNewKeyGivesNoRangeToAShardThatAnotherCollectionKeepsHot() {
    even("db.orders").writes(120, 3200, 3700);
    ModelCollection events =
        cluster.sharded("db.events", "{k: 1, at: 1}").stores(20, 5, 6).writes(150, 5, 6);
    Plan plan = plan(events);

    assertThat(plan.cure()).isEqualTo(Remedy.RESHARD);
    assertThat(plan.risks()).contains(Risk.PINNED).doesNotContain(Risk.ADDS_TO_A_HOT_SHARD);
    double before = cluster.load().on("shard3");
    cluster.carryOut(plan);
    assertThat(cluster.load().on("shard3")).isCloseTo(before, within(1.0));
    assertThat(cluster.load().on("shard0")).isLessThan(100);
  }

  @Test
  void aNewKeyLosesItsPinsOnceTheOtherShardHasCooled() {
    ModelCollection orders = even("db.orders").writes(200, 3200, 3700);
    ModelCollection events =
        cluster.sharded("db.events", "{k: 1, at: 1}").stores(20, 5, 6).writes(20, 5, 6);
    Plan pinned = cluster.play(400).planOf(events);
    cluster.carryOut(cluster.planOf(orders));
    Plan later = cluster.play(900).planOf(events);

    assertThat(pinned.risks()).contains(Risk.PINNED);
    assertThat(later.steps()).singleElement().isInstanceOf(Step.Reshard.class);
  }

  @ParameterizedTest
  @CsvSource({"8.0.4,45,MOVE_COLLECTION", "8.0.4,190,SHARD", "7.0.2,45,SHARD", "'',45,SHARD"})
  void anUnshardedCollectionIsMovedOnlyWhereTheServerCanAndThatHelps(
      String version, double rate, Cure cure) {
    even("db.orders").writes(160, 0, 4000);
    cluster.unsharded("db.carts").writes(40, 0, 1000);
    cluster.unsharded("db.lists").writes(40, 0, 1000);
    cluster.version(version);
    Plan plan = plan(cluster.unsharded("db.log").writes(rate, 0, 1000));

    assertThat(plan.cure()).isEqualTo(cure);
    assertAsPredicted(plan);
  }

  @Test
  void anOlderFeatureCompatibilityVersionHoldsThePlanBack() {
    even("db.orders").writes(160, 0, 4000);
    cluster.unsharded("db.carts").writes(40, 0, 1000);
    cluster.unsharded("db.lists").writes(40, 0, 1000);
    cluster.version("8.0.4").featureVersion("7.0");
    Plan plan = plan(cluster.unsharded("db.log").writes(45, 0, 1000));

    assertThat(plan.cure()).isEqualTo(Remedy.SHARD);
    assertThat(risksOf(plan)).contains("On MongoDB 7.0, every upsert");
  }

  @Test
  void anUnshardedCollectionIsShardedOnItsUniqueField() {
    ModelCollection users =
        cluster.unsharded("db.users").stores(40, 0, 1000).writes(200, 0, 1000).unique("n");
    Plan plan = plan(users);

    assertThat(plan.steps()).contains(new Step.ShardCollection(KeyPattern.parse("{n: 'hashed'}")));
    assertThat(risksOf(plan))
        .contains("$merge", "$out", "error 175", "Each move")
        .doesNotContain("its own _id");
    assertThat(plan.effect().bytesMoved()).isCloseTo(30L << 20, withinPercentage(5));
    assertEvenAsPredicted(plan);
    assertThat(cluster.byteSpread(users)).isLessThan(Balancer.ACTS_AT);
  }

  @ParameterizedTest
  @CsvSource({"n,true", "_id,false"})
  void anApplicationsOwnIdCanRepeatOnceTheKeyGainsAnotherField(String suffix, boolean repeats) {
    ModelCollection orders = even("db.orders").writes(200, 1500, 1501).unique("k", suffix);
    orders.flows.add(new ModelCollection.Flow(5, 0, 4000, Operation.UPDATE));
    Plan plan = plan(orders);

    assertThat(plan.key()).isEqualTo(new KeyPattern(List.of("k", suffix), 1));
    assertThat(risksOf(plan).contains("its own _id")).isEqualTo(repeats);
    assertThat(risksOf(plan)).contains("$merge").doesNotContain("$out", "error 175");
  }

  private static String risksOf(Plan plan) {
    return String.join(" ", new PlanText(Advice.of(plan)).risks());
  }

  @Test
  void aFlaggedChunkIsSplitUnlessOneValueFillsIt() {
    var chunk = new KeyRange(at(1000), at(2000));
    ModelCollection points = even("db.points");
    ModelCollection tenants = even("db.tenants").stores(30, 1500, 1501);
    points.flagged.add(chunk);
    tenants.flagged.add(chunk);

    assertThat(plan(points).steps()).containsExactly(new Step.Split(chunk));
    assertThat(cluster.planOf(tenants).cure()).isEqualTo(Remedy.REFINE);
  }

  /**
   * Half of the tenant would bring shard2 over its hot line, and shard0 may take nothing while it
   * is hot.
   */
  @Test
  void thePlansOfTwoHotShardsSpareEachOther() {
    ModelCollection tenants = aHotTenantOnThreeShards();
    ModelCollection users = cluster.unsharded("db.users").stores(3, 0, 3000).writes(90, 0, 3000);

    Plan refine = plan(tenants);
    Plan sharding = cluster.planOf(users);
    cluster.carryOut(sharding);

    assertThat(List.of(refine.cure(), sharding.cure()))
        .containsExactly(Remedy.REFINE, Remedy.SHARD);
    assertThat(refine.prediction().burdens("shard0")).isFalse();
    assertThat(sharding.prediction().burdens("shard1")).isFalse();
    assertEvenAsPredicted(cluster.play(330).planOf(tenants));
  }

  private ModelCollection aHotTenantOnThreeShards() {
    cluster = new ModelCluster(1, "eu", "eu", "eu");
    return cluster
        .sharded("db.tenants", "{k: 1}")
        .stores(9, 0, 3000)
        .writes(15, 0, 3000)
        .writes(100, 1500, 1501);
  }

  /** The other collection has a zone, so its reshard cannot be pinned away from any shard. */
  @Test
  void aRefineThatCouldMoveNothingWaitsUntilAnotherShardHasCooled() {
    ModelCollection tenants = aHotTenantOnThreeShards();
    ModelCollection users =
        cluster
            .sharded("db.users", "{k: 1, at: 1}")
            .zone("eu", 0, 3000)
            .stores(3, 5, 6)
            .writes(90, 5, 6);

    Plan waiting = plan(tenants);
    cluster.carryOut(cluster.planOf(users));
    Plan later = cluster.play(330).planOf(tenants);

    assertThat(waiting.cure()).isEqualTo(NoRemedy.COOL_OTHERS_FIRST);
    assertThat(later.cure()).isEqualTo(Remedy.REFINE);
    assertEvenAsPredicted(later);
  }
}
