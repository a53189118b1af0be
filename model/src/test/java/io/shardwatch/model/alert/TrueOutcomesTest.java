package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import org.junit.jupiter.api.Test;

/**
 * What an alert says of its plan and its end, where the operator or the balancer does the
 * unexpected.
 */
class TrueOutcomesTest {
  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders =
      cluster.sharded("db.orders", "{k: 1}").stores(80, 0, 4000).writes(160, 0, 4000);

  @Test
  void aBurstThatEndsWhileTheBalancerMovesAnotherRangeIsNotFixed() {
    orders.writes(60, 1200, 1700);
    cluster.play(215);
    orders.flows.remove(1);
    orders.placement =
        orders.placement.with(
            new PlacedRange(
                new KeyRange(ModelCollection.at(1900), ModelCollection.at(2000)), "shard3"));
    cluster.publish(orders);
    cluster.play(240);

    assertThat(outcomeOf(AlertKind.HOT_SHARD).reason()).isEqualTo(Outcome.Reason.LOAD_FELL);
    assertThat(outcomeOf(AlertKind.HOT_SHARD).before()).isCloseTo(100, within(3.0));
    assertThat(outcomeOf(AlertKind.HOT_SHARD).measuredByShard()).hasSize(4);
  }

  @Test
  void aShardWhosePeersCatchUpIsNotSaidToHaveLostLoad() {
    orders.writes(60, 1200, 1700);
    cluster.play(215);
    orders.writes(60, 0, 1000).writes(120, 2000, 4000);
    cluster.play(240);

    Outcome outcome = outcomeOf(AlertKind.HOT_SHARD);
    assertThat(outcome.reason()).isEqualTo(Outcome.Reason.PEERS_ROSE);
    assertThat(outcome.measured()).isCloseTo(100, within(3.0));
  }

  @Test
  void aRefineAloneFixesNothingAndItsPlanIsNotOfferedForAnotherShard() {
    orders.writes(200, 1500, 1501);
    Plan stopped = cluster.play(215).planOf(orders);
    cluster.carryOut(stopped, stopped.steps().subList(0, 2));
    cluster.play(300);
    orders.flows.remove(1);
    cluster.play(240);
    orders.writes(200, 2200, 2700);
    cluster.play(200);

    assertThat(outcomeOf(AlertKind.HOT_KEY).reason()).isEqualTo(Outcome.Reason.KEY_CHANGED);
    assertThat(outcomeOf(AlertKind.HOT_SHARD).reason()).isEqualTo(Outcome.Reason.LOAD_FELL);
    assertThat(cluster.published())
        .filteredOn(alert -> alert.subject().equals("shard2"))
        .isNotEmpty()
        .allSatisfy(
            alert -> {
              assertThat(alert.advice().plan().id()).isNotEqualTo(stopped.id());
              assertThat(alert.advice().plan().prediction().relieves("shard2")).isTrue();
            });
  }

  @Test
  void withTwoHotShardsEachAlertSpeaksOfItsOwnAndNeedsNoTinyPlan() {
    cluster.sharded("db.notes", "{k: 1}").writes(4, 1500, 1501);
    orders.writes(100, 1200, 1700).writes(120, 2200, 2700);
    cluster.play(400);

    assertThat(cluster.current())
        .filteredOn(alert -> alert.kind() == AlertKind.HOT_SHARD)
        .hasSize(2)
        .allSatisfy(
            alert -> {
              JsonNode json = AlertJson.of(alert, "c");
              assertThat(json.path("remedy").asText())
                  .contains("That should take " + alert.subject() + " from");
              assertThat(json.at("/plan/countsOn")).isEmpty();
              assertThat(alert.advice().plan().effect().asOf())
                  .isGreaterThanOrEqualTo(alert.at() - 60);
            });
    assertThat(cluster.planOf(orders).stepsOf(Step.MoveRange.class))
        .extracting(Step.MoveRange::toShard)
        .isSubsetOf("shard0", "shard3");
  }

  @Test
  void aForecastThatIsOverItsLineSaysSo() {
    var heating =
        new Symptom.Heating(
            new Symptom.Reading("a", 117, 56.0, null, 112),
            false,
            Forecast.Course.STEADY,
            60,
            600,
            Expectation.in(900, 0, 1),
            null);

    assertThat(new FindingText(KeyValues.shown()).of(new Finding(Severity.WARNING, heating, null)))
        .endsWith("and is over the hot line of 112 writes/s.");
  }

  @Test
  void aPlanStaysHotByTheClearRatioThatIsSet() {
    cluster.settings(RuleSettings.DEFAULT.with(new Debounce(120, 120, 0.4, 0)));
    orders.writes(200, 1200, 1700);

    assertThat(cluster.play(215).planOf(orders).risks())
        .as("even shards stand at half their line")
        .contains(Risk.STAYS_HOT);
  }

  private Outcome outcomeOf(AlertKind kind) {
    return cluster.published().stream()
        .filter(alert -> alert.kind() == kind && alert.outcome() != null)
        .findFirst()
        .orElseThrow()
        .outcome();
  }
}
