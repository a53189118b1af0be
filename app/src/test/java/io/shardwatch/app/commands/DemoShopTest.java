package io.shardwatch.app.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.simulation.Story;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The demo's story up to the moment at which it goes live. */
class DemoShopTest {
  private static final long LIVE = 1_800_003_600;
  private static final Catalog CATALOG = new Catalog();
  private static final List<Story.Act> ACTS = new ArrayList<>();
  private static List<Alert> alerts;
  private static Status status;
  private static long writes;

  @BeforeAll
  static void play() throws IOException {
    Story story = DemoShop.load().storyUntil(LIVE);
    var replay = new Replay(CATALOG, DemoShop.SCOPE, RuleSettings.DEFAULT);
    while (story.time() < LIVE) {
      Story.Second second = story.next(() -> replay.status().firing());
      second.applyTo(CATALOG);
      second.writes().forEach(replay::accept);
      writes += second.writes().size();
      ACTS.addAll(second.acts());
    }
    status = replay.finish();
    alerts = replay.alerts();
  }

  @Test
  void oneIncidentIsPlayedToItsEndAndTheNextBegins() {
    assertThat(Alert.milestonesOf(alerts))
        .map(one -> Labels.of(one.change()) + " " + Labels.of(one.kind()) + " " + one.subject())
        .containsExactly(
            "fired monotonic_key shop.clicks",
            "fired low_cardinality shop.parcels",
            "fired hot_shard_forecast shard2",
            "fired hot_key shop.orders",
            "fired hot_shard shard2",
            "resolved hot_shard_forecast shard2",
            "resolved hot_key shop.orders",
            "resolved hot_shard shard2",
            "fired hot_shard_forecast shard1");
  }

  @Test
  void theOperatorTakesThePublishedStepsAndTheyBringWhatWasPredicted() {
    List<Alert> hot = changesOf(AlertKind.HOT_SHARD);
    Plan plan = hot.get(0).advice().plan();
    Outcome outcome = hot.get(hot.size() - 1).outcome();

    assertThat(plan.key()).hasToString("{merchantId: 1, _id: \"hashed\"}");
    assertThat(plan.effect().bytesMoved()).isPositive();
    assertThat(ACTS).map(Story.Act::step).isEqualTo(plan.steps());
    assertThat(hot.stream().map(alert -> alert.advice().progress()).distinct())
        .containsExactly(PlanState.NOT_STARTED, PlanState.UNDER_WAY, PlanState.DONE);
    assertThat(hot).map(alert -> alert.finding().causeKind()).containsOnly(Cause.Kind.HOT_KEY);
    assertThat(outcome.reason()).isEqualTo(Outcome.Reason.FIXED);
    assertThat(outcome.measured())
        .isCloseTo(outcome.predicted(), withinPercentage(10))
        .isLessThan(0.6 * outcome.before());
  }

  @Test
  void itGoesLiveWithAWarningThatHasTimeLeftAndRangesToMove() {
    Alert forecast =
        status.firing().stream()
            .filter(alert -> alert.kind() == AlertKind.HOT_SHARD_FORECAST)
            .findFirst()
            .orElseThrow();

    assertThat(forecast.finding().severity()).isEqualTo(Severity.WARNING);
    assertThat(forecast.finding().symptom().expectation().at()).isGreaterThan(LIVE + 300);
    assertThat(forecast.advice().plan().namespace()).isEqualTo("shop.stock");
    assertThat(forecast.advice().plan().cure()).isEqualTo(Remedy.MOVE_RANGES);
  }

  @Test
  void theMonitorKnowsWhatItWouldOfARealCluster() {
    assertThat(status.events().counted()).isEqualTo(writes);
    assertThat(status.load().byShard(Metric.WRITE_BYTES)).hasSize(4);
    assertThat(CATALOG.detailsOf("shop.orders").sizes().dataBytesByShard().values())
        .hasSize(4)
        .allSatisfy(bytes -> assertThat(bytes).isBetween(450_000_000L, 600_000_000L));
    assertThat(CATALOG.detailsOf("shop.orders").indexes()).hasSize(3);
    assertThat(CATALOG.detailsOf("shop.orders").queries()).isNotEmpty();
    assertThat(CATALOG.sampleOf("shop.orders").documents()).hasSize(2000);
  }

  private static List<Alert> changesOf(AlertKind kind) {
    return alerts.stream().filter(alert -> alert.kind() == kind).toList();
  }
}
