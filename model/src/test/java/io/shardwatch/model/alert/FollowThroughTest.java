package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.CollectionOverride;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.forecast.ForecastLimits;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** From an alert, through its plan, to its outcome. */
class FollowThroughTest {
  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders =
      cluster.sharded("db.orders", "{k: 1}").stores(80, 0, 4000).writes(160, 0, 4000);

  @Test
  void aPublishedPlanStaysTheSameWhileTheLoadDoes() {
    orders.writes(200, 1200, 1700);
    Plan first = cluster.play(215).planOf(orders);
    for (int minute = 0; minute < 15; minute++) {
      cluster.publish(orders);
      assertThat(cluster.play(60).planOf(orders).steps()).isEqualTo(first.steps());
    }
    assertThat(cluster.published()).hasSize(1);
  }

  @Test
  void aPlanThatNoLongerFitsIsReplacedAndPublished() {
    orders.writes(200, 1100, 1300);
    Plan first = cluster.play(215).planOf(orders);
    orders.flows.remove(1);
    orders.writes(200, 1700, 1900);
    Plan later = cluster.play(600).planOf(orders);

    assertThat(later.id()).isNotEqualTo(first.id());
    assertThat(cluster.firing())
        .singleElement()
        .extracting(Alert::change, alert -> alert.advice().plan().id())
        .containsExactly(Alert.Change.UPDATED, later.id());
    cluster.carryOut(later);
    assertThat(cluster.load().on("shard1")).isLessThan(1.25 * 90);
  }

  @Test
  void betweenARefineAndItsMovesTheAdviceStaysAndOnlyTheMovesAreAFix() {
    orders.writes(200, 1500, 1501);
    Plan plan = cluster.play(215).planOf(orders);
    cluster.carryOut(plan, plan.steps().subList(0, 2));
    cluster.play(600);

    assertThat(cluster.firing())
        .singleElement()
        .satisfies(
            alert -> {
              assertThat(alert.finding().causeKind()).isEqualTo(Cause.Kind.HOT_KEY);
              assertThat(alert.advice().plan().id()).isEqualTo(plan.id());
              assertThat(alert.advice().progress()).isEqualTo(PlanState.UNDER_WAY);
            });

    cluster.carryOut(plan, plan.steps().subList(2, plan.steps().size()));
    cluster.play(240);
    assertThat(cluster.firing()).isEmpty();
    assertThat(cluster.published())
        .extracting(alert -> alert.advice().plan().id())
        .containsOnly(plan.id());
    assertThat(outcomes())
        .extracting(Outcome::reason)
        .containsExactly(
            Outcome.Reason.KEY_CHANGED, Outcome.Reason.KEY_CHANGED, Outcome.Reason.FIXED);
    Outcome shard = outcomes().get(2);
    assertThat(shard.before()).isCloseTo(240, within(10.0));
    assertThat(shard.measured()).isCloseTo(shard.predicted(), within(8.0));
  }

  @Test
  void aPlanOutlastsTheHourForWhichNewerServersKeepAnOldCopy() {
    orders.writes(200, 1500, 1501);
    Plan plan = cluster.version("8.2.1").play(215).planOf(orders);
    cluster.carryOut(plan, plan.steps().subList(0, 2));

    assertThat(cluster.play(62 * 60).planOf(orders).id()).isEqualTo(plan.id());
  }

  @Test
  void anAlertWhoseLoadWentAwaySaysSo() {
    orders.writes(200, 1200, 1700);
    cluster.play(215);
    orders.flows.remove(1);
    cluster.play(240);

    assertThat(outcomes())
        .singleElement()
        .extracting(Outcome::reason)
        .isEqualTo(Outcome.Reason.LOAD_FELL);
    assertThat(cluster.planOf(orders)).isNull();
  }

  @Test
  void readsThatGrowOnTheOtherShardsAreNoCure() {
    orders.reads(400, 0, 4000, 1).reads(600, 1200, 1700, 1);
    cluster.play(400);
    assertThat(cluster.firing()).hasSize(1);
    orders.placement =
        orders.placement.with(
            new PlacedRange(
                new KeyRange(ModelCollection.at(10), ModelCollection.at(20)), "shard2"));
    cluster.publish(orders);
    orders.reads(600, 0, 1000, 1).reads(1200, 2000, 4000, 1);
    cluster.play(400);

    assertThat(outcomes()).extracting(Outcome::reason).containsExactly(Outcome.Reason.PEERS_ROSE);
  }

  @Test
  void movesOfTheOperatorsOwnCountAsAFix() {
    orders.writes(100, 1200, 1800);
    cluster.play(215);
    for (int i : List.of(0, 2, 3)) {
      orders.placement =
          orders.placement.with(
              new PlacedRange(
                  new KeyRange(
                      ModelCollection.at(1200 + 150 * i), ModelCollection.at(1320 + 150 * i)),
                  "shard" + i));
    }
    cluster.publish(orders);
    cluster.play(240);

    assertThat(outcomes())
        .singleElement()
        .extracting(Outcome::reason)
        .isEqualTo(Outcome.Reason.FIXED);
  }

  @Test
  void theAlertsOfADroppedCollectionAreGone() {
    orders.writes(200, 1500, 1501);
    cluster.play(215).drop(orders);
    cluster.play(480);

    assertThat(outcomes()).extracting(Outcome::reason).containsOnly(Outcome.Reason.GONE).hasSize(3);
  }

  @Test
  void aDroppedCollectionIsGoneEvenIfAPlanThatItsOwnCountsOnHasStarted() {
    ModelCollection items =
        cluster.sharded("db.items", "{k: 1}").stores(80, 0, 4000).writes(400, 2200, 2700);
    orders.writes(400, 1200, 1700);
    assertThat(cluster.play(215).planOf(orders).effect().plansNeededBy(null)).contains("db.items");
    cluster.carryOut(cluster.planOf(items));
    cluster.drop(orders);
    cluster.play(240);

    assertThat(outcomes())
        .filteredOn(outcome -> outcome.shard().equals("shard1"))
        .singleElement()
        .extracting(Outcome::reason)
        .isEqualTo(Outcome.Reason.GONE);
  }

  @Test
  void aPlanThatIsWithdrawnLeavesItsAlerts() {
    cluster.settings(
        new RuleSettings(
            new Debounce(120, 7200, 0.8, 0),
            ShardLimits.DEFAULT,
            ForecastLimits.DEFAULT,
            KeyLimits.DEFAULT,
            List.of(),
            Map.of()));
    ModelCollection notes = cluster.sharded("db.notes", "{k: 1}").writes(10, 1500, 1501);
    Plan plan = cluster.play(260).planOf(notes);
    cluster.carryOut(plan, plan.steps().subList(0, 2));
    cluster.play(60).abandon(plan);
    cluster.play(60);

    assertThat(cluster.planOf(notes)).isNull();
    assertThat(cluster.firing()).isNotEmpty().allMatch(alert -> alert.advice() == null);
  }

  @Test
  void aShardAlertThatTurnsToAMutedCollectionIsMuted() {
    RuleSettings usual = RuleSettings.DEFAULT;
    cluster.settings(
        new RuleSettings(
            usual.debounce(),
            usual.shards(),
            usual.forecast(),
            usual.keys(),
            List.of(
                new CollectionOverride(
                    NamespaceGlob.parse("db.log"),
                    limits -> limits,
                    Set.of(AlertKind.HOT_SHARD),
                    Instant.MAX)),
            Map.of()));
    ModelCollection log = cluster.unsharded("db.log");
    orders.writes(100, 200, 700);
    cluster.play(215);
    log.writes(300, 0, 1000);
    cluster.play(200);

    assertThat(outcomes())
        .singleElement()
        .extracting(Outcome::reason)
        .isEqualTo(Outcome.Reason.MUTED);
  }

  @Test
  void manyCollectionsThatFireTogetherTakeTurnsForTheirPlans() {
    IntStream.range(0, 12)
        .forEach(i -> cluster.sharded("db.c" + i, "{k: 1}").writes(4, 300 * i, 300 * i + 1));
    cluster.play(260);

    assertThat(cluster.published()).filteredOn(alert -> alert.advice() == null).isNotEmpty();
    assertThat(cluster.firing())
        .hasSizeGreaterThanOrEqualTo(12)
        .allMatch(alert -> alert.advice().plan().cure() == Remedy.REFINE);
  }

  private List<Outcome> outcomes() {
    return cluster.published().stream().map(Alert::outcome).filter(Objects::nonNull).toList();
  }
}
