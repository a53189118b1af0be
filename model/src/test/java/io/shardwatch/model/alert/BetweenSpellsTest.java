package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.explain.AlertJson;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plan and the outcome of a shard that has had two spells, and is cool for now. */
class BetweenSpellsTest {
  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders =
      cluster.sharded("db.orders", "{k: 1}").stores(80, 0, 4000).writes(60, 0, 4000);

  @Test
  void aCoolStretchWithoutWritesKeepsThePlanAndTheCause() {
    Plan plan = twoSpells();
    int told = cluster.published().size();
    orders.flows.clear();
    cluster.play(3600);

    assertThat(cluster.published()).hasSize(told);
    assertThat(hotShard().advice()).isEqualTo(Advice.of(plan));
    assertThat(hotShard().finding().causeKind()).isEqualTo(Cause.Kind.HOT_RANGE);
    assertThat(AlertJson.of(hotShard(), "c").at("/figures/writesPerSecond").asDouble()).isZero();
    cluster.play(3600);
    assertThat(reasons()).containsExactly(Outcome.Reason.LOAD_FELL, Outcome.Reason.LOAD_FELL);
  }

  /**
   * Plans are checked every 2 minutes, so some check falls in the minute in which the window cools.
   */
  @ParameterizedTest
  @CsvSource({"1700,40", "1700,80", "1201,80"})
  void theEndOfASpellLeavesItsPlanAlone(int hotUntil, int later) {
    spell();
    orders.writes(300, 1200, hotUntil);
    Plan plan = cluster.play(400 + later).planOf(orders);
    Cause.Kind cause = hotShard().finding().causeKind();
    orders.flows.remove(1);
    cluster.play(200);

    assertThat(plan.steps()).isNotEmpty();
    assertThat(cluster.planOf(orders).steps()).isEqualTo(plan.steps());
    assertThat(cluster.planOf(orders).effect().in(Metric.WRITES).before().get("shard1"))
        .isCloseTo(315, within(35.0));
    assertThat(hotShard().finding().causeKind()).isEqualTo(cause);
  }

  @Test
  void thePlanResolvesItAtOnceAndTheNextSpellIsAFirst() {
    cluster.carryOut(twoSpells());
    cluster.play(40);
    assertThat(reasons()).containsExactly(Outcome.Reason.LOAD_FELL, Outcome.Reason.FIXED);

    orders.writes(100, 1800, 1990);
    assertThat(cluster.play(180).current())
        .singleElement()
        .extracting(alert -> alert.finding().pattern())
        .isNull();
    orders.flows.remove(1);
    assertThat(cluster.play(200).current()).isEmpty();
  }

  @Test
  void aMoveOfOtherRangesFixesNothingEvenIfTheCollectionIsAsBusyAsItWas() {
    twoSpells();
    move(1900, 2000, "shard2");
    orders.writes(120, 0, 4000);
    cluster.play(300);

    assertThat(hotShard().finding().measure()).isNotNull();
    assertThat(reasons()).containsExactly(Outcome.Reason.LOAD_FELL);
  }

  @Test
  void movesOfTheOperatorsOwnDuringASpellAreAFix() {
    twoSpells();
    orders.writes(100, 1200, 1700);
    cluster.play(200);
    move(1200, 1325, "shard0");
    move(1325, 1450, "shard3");
    move(1575, 1700, "shard2");
    cluster.play(200);

    assertThat(reasons()).containsExactly(Outcome.Reason.LOAD_FELL, Outcome.Reason.FIXED);
  }

  @Test
  void aDropResolvesItAtOnce() {
    twoSpells();
    cluster.drop(orders);
    cluster.play(60);

    assertThat(reasons()).containsExactly(Outcome.Reason.LOAD_FELL, Outcome.Reason.GONE);
  }

  @Test
  void aNewKeyWhileNothingFiresEndsTheOldSpells() {
    spell();
    Plan plan = cluster.published().get(0).advice().plan();
    cluster.carryOut(plan, List.of(new Step.Refine(plan.key().withId())));
    cluster.play(120);
    spell();

    assertThat(reasons()).containsExactly(Outcome.Reason.LOAD_FELL, Outcome.Reason.LOAD_FELL);
  }

  private Plan twoSpells() {
    spell();
    spell();
    assertThat(hotShard().finding().measure()).isNotNull();
    return cluster.planOf(orders);
  }

  private void spell() {
    orders.writes(100, 1200, 1700);
    cluster.play(320);
    orders.flows.remove(1);
    cluster.play(240);
  }

  private void move(int from, int to, String shard) {
    orders.placement =
        orders.placement.with(
            new PlacedRange(new KeyRange(ModelCollection.at(from), ModelCollection.at(to)), shard));
    cluster.publish(orders);
  }

  private Alert hotShard() {
    return cluster.current().stream()
        .filter(alert -> alert.kind() == AlertKind.HOT_SHARD)
        .findFirst()
        .orElseThrow();
  }

  private List<Outcome.Reason> reasons() {
    return cluster.published().stream()
        .filter(alert -> alert.kind() == AlertKind.HOT_SHARD && alert.outcome() != null)
        .map(alert -> alert.outcome().reason())
        .toList();
  }
}
