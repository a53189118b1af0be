package io.shardwatch.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.ActivityText;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.PlanText;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a plan is followed while its script runs, fails, or is given up. */
class PlanExecutionTest extends Planning {
  private static final String ERROR = "LockTimeout: Unable to acquire a lock";

  private final ModelCollection orders = even("db.orders");

  @Test
  void threeFailedMovesStallThePlanAndAMoveThatWorksResumesIt() {
    Plan plan = plan(orders.writes(200, 1200, 1700));
    Step.MoveRange move = plan.stepsOf(Step.MoveRange.class).get(0);

    migrate(move, Activity.Phase.FAILED, 2);
    Advice trying = advice();
    migrate(move, Activity.Phase.FAILED, 1);
    Advice stalled = advice();
    JsonNode alert = AlertJson.of(last(AlertKind.PLAN_STALLED), "c");
    cluster.carryOut(plan, List.of(move));
    migrate(move, Activity.Phase.DONE, 1);

    assertThat(trying.progress()).isEqualTo(PlanState.UNDER_WAY);
    assertThat(stalled.progress()).isEqualTo(PlanState.STALLED);
    assertThat(alert.path("summary").asText())
        .contains("has stalled, with 0 of", "3 failures", ERROR);
    assertThat(alert.at("/plan/execution/lastError").asText()).isEqualTo(ERROR);
    assertThat(alert.path("incident").asText()).isEqualTo(last(AlertKind.HOT_SHARD).incident());
    assertThat(advice().execution())
        .isEqualTo(new Execution(1, plan.steps().size(), 1000L, 3, ERROR));
    assertThat(last(AlertKind.PLAN_STALLED).outcome().reason()).isEqualTo(Outcome.Reason.RESUMED);
  }

  @Test
  void theBalancersOwnMovesAreShownButAreNotThePlans() {
    plan(orders.writes(200, 1200, 1700));

    migrate(
        new Step.MoveRange(new KeyRange(at(3998), at(3999)), "shard3", "shard1"),
        Activity.Phase.FAILED,
        3);

    assertThat(advice().progress()).isEqualTo(PlanState.NOT_STARTED);
    assertThat(advice().execution()).isNull();
    assertThat(cluster.status().activity())
        .singleElement()
        .satisfies(
            episode ->
                assertThat(new ActivityText(episode, episode.until()).sentences())
                    .contains("A move of a range of db.orders was tried", ERROR));
  }

  @Test
  void aPartThatTheBalancerHappensToMoveStallsNothing() {
    Plan plan = plan(orders.writes(200, 1200, 1700));
    Step.MoveRange move = plan.stepsOf(Step.MoveRange.class).get(0);
    int end = move.range().max().field(0).asInt32().getValue();
    var part = new Step.MoveRange(new KeyRange(at(end - 5), at(end)), "shard1", move.toShard());

    cluster.carryOut(plan, List.of(part));
    migrate(part, Activity.Phase.DONE, 1);
    cluster.play(700);

    assertThat(cluster.published()).noneMatch(alert -> alert.kind() == AlertKind.PLAN_STALLED);
    assertThat(advice().progress()).isEqualTo(PlanState.NOT_STARTED);
  }

  @Test
  void aKilledScriptStallsAfterTenMinutesAndTheNextPlanStartsFromWhereTheClusterIs() {
    Plan plan = plan(orders.writes(200, 1500, 1501));
    cluster.carryOut(plan, plan.steps().subList(0, 2));

    PlanState early = cluster.play(570).reviewInput(orders).published().progress();
    PlanState late = cluster.play(90).reviewInput(orders).published().progress();
    cluster.abandon(plan);
    cluster.play(40);

    assertThat(List.of(early, late)).containsExactly(PlanState.UNDER_WAY, PlanState.STALLED);
    assertThat(cluster.incidents().get(0).timeline())
        .filteredOn(event -> event.kind() == AlertKind.HOT_SHARD)
        .map(Incident.Event::progress)
        .endsWith(PlanState.STALLED, PlanState.ABANDONED, PlanState.NOT_STARTED);
    assertThat(last(AlertKind.PLAN_STALLED).outcome().reason()).isEqualTo(Outcome.Reason.ABANDONED);
    assertThat(advice().plan().cure()).isEqualTo(Remedy.MOVE_RANGES);
    assertThat(advice().plan().start().key()).isEqualTo(plan.key());
    assertEvenAsPredicted(advice().plan());
  }

  @Test
  void aReshardIsUnderWayBeforeItCommitsAndStallsOnceAborted() {
    ModelCollection events =
        cluster.sharded("db.events", "{at: 1}").stores(8, 0, 4000).writes(30, 0, 4000);
    orders.writes(200, 1200, 1700);
    Advice unstarted = cluster.play(215).reviewInput(events).published();
    Advice cure = advice();

    cluster.log(Activity.Kind.RESHARD, Activity.Phase.RUNNING, "db.events", "", null, 5000, "");
    Advice running = cluster.play(35).reviewInput(events).published();
    Advice blocked = advice();
    cluster.log(Activity.Kind.RESHARD, Activity.Phase.FAILED, "db.events", "", null, 0, "");
    Advice aborted = cluster.play(35).reviewInput(events).published();

    assertThat(unstarted.waitsFor()).containsExactly("db.orders");
    assertThat(new PlanText(cure).turns())
        .singleElement()
        .asString()
        .contains("db.events", "this one first");
    assertThat(running.progress()).isEqualTo(PlanState.UNDER_WAY);
    assertThat(running.execution().bytesDone()).isEqualTo(5000);
    assertThat(blocked.waitsFor()).containsExactly("db.events");
    assertThat(aborted.progress()).isEqualTo(PlanState.STALLED);
    assertThat(aborted.execution())
        .as("the reshard, and a pin on each cool shard")
        .isEqualTo(new Execution(0, 4, 0L, 1, ""));
  }

  @Test
  void theMoveWithTheMostReliefForItsBytesComesFirst() {
    Plan plan = plan(orders.writes(90, 1050, 1700).writes(110, 1900, 1920));

    assertThat(plan.stepsOf(Step.MoveRange.class))
        .hasSizeGreaterThan(1)
        .first()
        .satisfies(move -> assertThat(move.range().max()).isGreaterThan(at(1900)));
  }

  private void migrate(Step.MoveRange move, Activity.Phase phase, int times) {
    boolean failed = phase == Activity.Phase.FAILED;
    for (int i = 0; i < times; i++) {
      cluster.log(
          Activity.Kind.MIGRATION,
          phase,
          "db.orders",
          move.toShard(),
          move.range().min(),
          failed ? 0 : 1000,
          failed ? ERROR : "");
      cluster.play(1);
    }
    cluster.play(40);
  }

  private Advice advice() {
    return cluster.reviewInput(orders).published();
  }

  private Alert last(AlertKind kind) {
    return cluster.published().stream()
        .filter(alert -> alert.kind() == kind)
        .reduce((first, second) -> second)
        .orElseThrow();
  }
}
