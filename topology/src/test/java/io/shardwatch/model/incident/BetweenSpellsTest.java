package io.shardwatch.model.incident;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.explain.AlertJson;
import io.shardwatch.model.ModelCluster;
import io.shardwatch.model.ModelCollection;
import io.shardwatch.model.diagnosis.Cause;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Progress;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.routing.KeyRange;
import io.shardwatch.model.routing.PlacedRange;
import io.shardwatch.model.rules.AlertKind;
import java.util.List;
import org.junit.jupiter.api.Test;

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
    assertThat(hotShard().advice()).isEqualTo(new Advice(plan, Progress.NOT_STARTED));
    assertThat(hotShard().finding().causeKind()).isEqualTo(Cause.Kind.HOT_RANGE);
    assertThat(AlertJson.of(hotShard(), "c").at("/figures/writesPerSecond").asDouble()).isZero();
    cluster.play(3600);
    assertThat(reasons()).containsExactly(Outcome.Reason.LOAD_FELL, Outcome.Reason.LOAD_FELL);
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
