package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.CollectionOverride;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MovePlansTest extends Planning {
  @Test
  void aHotRangeIsMovedAndColdDataComesBackSoThatTheBytesStayEven() {
    ModelCollection orders = even("db.orders").writes(200, 1200, 1700);
    Plan plan = plan(orders);

    assertThat(plan.cure()).isEqualTo(Remedy.MOVE_RANGES);
    assertThat(plan.stepsOf(Step.MoveRange.class))
        .extracting(Step.MoveRange::toShard)
        .containsExactlyInAnyOrder("shard0", "shard2", "shard3");
    assertThat(plan.stepsOf(Step.Trade.class))
        .isNotEmpty()
        .allMatch(trade -> trade.toShard().equals("shard1"));
    assertThat(plan.risks()).containsExactly(Risk.MOVES_ADD_LOAD);
    assertThat(plan.effect().in(Metric.WRITES).together().get("shard1")).isCloseTo(90, within(8.0));
    assertEvenAsPredicted(plan);
    assertThat(cluster.byteSpread(orders)).isLessThan(Balancer.ACTS_AT);
  }

  @Test
  void withoutSizesTheMovesAreStillGivenAndTheBytesAreUnknown() {
    Plan plan =
        plan(cluster.sharded("db.orders", "{k: 1}").writes(160, 0, 4000).writes(200, 1500, 1600));

    assertThat(plan.effect().bytesMoved()).isNull();
    assertThat(plan.risks()).containsExactly(Risk.MOVES_ADD_LOAD, Risk.SIZES_UNKNOWN);
    assertThat(plan.stepsOf(Step.MoveRange.class))
        .hasSize(3)
        .allMatch(move -> new KeyRange(at(1490), at(1610)).contains(move.range().min()));
    assertEvenAsPredicted(plan);
  }

  @Test
  void twoHotShardsShareOnePlan() {
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .stores(80, 0, 4000)
            .writes(72, 0, 4000)
            .writes(120, 0, 2000);
    Plan plan = plan(orders);

    assertThat(cluster.firing())
        .extracting(Alert::subject, alert -> alert.advice().plan().id())
        .containsExactly(tuple("shard0", plan.id()), tuple("shard1", plan.id()));
    assertEvenAsPredicted(plan);
    assertThat(cluster.byteSpread(orders)).isLessThan(Balancer.ACTS_AT);
  }

  @Test
  void targetsAreChosenByTheirWholeLoadAfterTheOtherPlans() {
    cluster = new ModelCluster(1, "", "", "", "", "");
    ModelCollection orders =
        cluster.sharded("db.orders", "{k: 1}").writes(50, 0, 5000).writes(200, 100, 600);
    ModelCollection carts =
        cluster.sharded("db.carts", "{k: 1}").writes(50, 0, 5000).writes(200, 1100, 1600);
    Plan first = plan(orders);
    Plan second = cluster.planOf(carts);

    assertThat(first.effect().plansNeededBy(null)).containsExactly("db.carts");
    assertThat(second.effect().plansNeededBy(null)).containsExactly("db.orders");
    cluster.carryOut(second);
    assertEvenAsPredicted(first);
  }

  @Test
  void aMoveStaysInsideItsZone() {
    cluster = new ModelCluster(1, "eu", "eu", "us", "us");
    ModelCollection orders =
        even("db.orders").zone("eu", 0, 2000).zone("us", 2000, 4000).writes(200, 1200, 1700);
    Plan plan = plan(orders);

    assertThat(plan.stepsOf(Step.MoveRange.class))
        .isNotEmpty()
        .allMatch(move -> move.toShard().equals("shard0"));
    assertThat(plan.effect().in(Metric.WRITES).together().get("shard1"))
        .isCloseTo(140, within(10.0));
    assertThat(plan.effect().in(Metric.WRITES).together().get("shard2")).isCloseTo(40, within(5.0));
  }

  @Test
  void rangesArePinnedOnlyWhereNothingCanBeTradedBack() {
    cluster = new ModelCluster(1, "", "b", "c", "d");
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .stores(80, 0, 4000)
            .writes(300, 0, 1000)
            .zone("b", 1000, 2000)
            .zone("c", 2000, 3000)
            .zone("d", 3000, 4000);
    Plan plan = plan(orders);

    assertThat(plan.risks()).containsExactly(Risk.MOVES_ADD_LOAD, Risk.PINNED);
    assertThat(plan.stepsOf(Step.Pin.class))
        .extracting(Step.Pin::range)
        .containsExactlyInAnyOrderElementsOf(
            plan.stepsOf(Step.MoveRange.class).stream().map(Step.MoveRange::range).toList());
    assertEvenAsPredicted(plan);
  }

  @Test
  void whereBalancingIsOffThePlanSaysSoAndPinsNothing() {
    ModelCollection orders = even("db.orders").writes(200, 1200, 1700);
    orders.balancing = Balancing.OFF_FOR_THE_COLLECTION;

    assertThat(plan(orders).risks()).containsExactly(Risk.MOVES_ADD_LOAD, Risk.BALANCER_OFF);
  }

  @Test
  void forbiddenMigrationsAreNamedAndThePlanIsOneThatTheBalancerWillKeep() {
    ModelCollection orders = even("db.orders").writes(200, 1200, 1700);
    orders.balancing = Balancing.MIGRATIONS_FORBIDDEN;
    Plan plan = plan(orders);

    assertThat(plan.risks()).contains(Risk.MIGRATIONS_FORBIDDEN).doesNotContain(Risk.BALANCER_OFF);
    assertThat(plan.stepsOf(Step.Trade.class)).isNotEmpty();
  }

  @Test
  void noDataGoesToAShardThatCannotShedItsOwn() {
    // With its alert, the oversized value would be refined and could then move.
    RuleSettings usual = RuleSettings.DEFAULT;
    var muted =
        new CollectionOverride(
            NamespaceGlob.parse("db"),
            limits -> limits,
            Set.of(AlertKind.JUMBO_FORECAST),
            Instant.MAX);
    cluster.settings(
        new RuleSettings(
            usual.debounce(),
            usual.shards(),
            usual.forecast(),
            usual.keys(),
            List.of(muted),
            Map.of()));
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .stores(60, 0, 3000)
            .stores(20, 3500, 3501)
            .writes(120, 0, 3000)
            .writes(200, 1200, 1700);

    assertThat(plan(orders).stepsOf(Step.MoveRange.class))
        .isNotEmpty()
        .noneMatch(move -> move.toShard().equals("shard3"));
  }

  @ParameterizedTest
  @CsvSource({
    "ON,WAIT_FOR_BALANCER",
    "OFF_FOR_THE_CLUSTER,MOVE_RANGES",
    "MIGRATIONS_FORBIDDEN,MOVE_RANGES"
  })
  void loadThatFollowsUnevenDataIsLeftToABalancerThatRuns(Balancing balancing, Cure cure) {
    ModelCollection orders =
        cluster
            .sharded("db.orders", "{k: 1}")
            .stores(60, 0, 2000)
            .stores(6, 2000, 4000)
            .writes(200, 0, 2000)
            .writes(20, 2000, 4000);
    orders.balancing = balancing;

    assertThat(plan(orders).cure()).isEqualTo(cure);
  }

  @Test
  void aShardWithLessCapacityIsGivenLess() {
    cluster.settings(RuleSettings.DEFAULT.withCapacities(Map.of("shard2", 32.0)));
    Plan plan = plan(cluster.sharded("db.orders", "{k: 1}").writes(160, 0, 4000));

    assertThat(plan.effect().in(Metric.WRITES).together().get("shard2")).isCloseTo(24, within(2.0));
  }

  @Test
  void whereEveryShardIsOverItsCapacityNothingIsMoved() {
    cluster.settings(RuleSettings.DEFAULT.withCapacities(Map.of("*", 30.0)));

    assertThat(plan(even("db.orders")).cure()).isEqualTo(NoRemedy.NO_ROOM);
  }
}
