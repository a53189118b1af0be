package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.facts.window.EventCounts;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.plan.NoRemedy;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.summary.fold.Skipped;
import io.shardwatch.model.testing.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HotShardTest {
  private static final String EVEN = "{rate: 160, fields: {k: between 0 399999}}";

  @ParameterizedTest
  @CsvSource({
    "one-of 150000,shard1,HOT_KEY",
    "between 210000 290000,shard2,HOT_RANGE",
    "date,shard3,MONOTONIC_KEY"
  })
  void aSuddenStepFiresWithinFourMinutesWithItsCause(
      String values, String shard, Cause.Kind cause) {
    Alert alert =
        Played.of("{k: 1}", "11m", EVEN, "{rate: {6m: 0, 361s: 80}, fields: {k: " + values + "}}")
            .first(AlertKind.HOT_SHARD);
    assertThat(alert.at() - Played.START).isBetween(480L, 600L);
    assertThat(alert.finding())
        .extracting(Finding::subject, Finding::namespace, Finding::causeKind, Finding::severity)
        .containsExactly(shard, "app.c", cause, Severity.WARNING);
  }

  @Test
  void aJobThatUpdatesInKeyOrderIsASweepAndGetsNoMoves() {
    Alert alert =
        Played.of("{k: 1}", "5m", EVEN, "{rate: 80, operation: update, fields: {k: sweep 100000}}")
            .first(AlertKind.HOT_SHARD);

    assertThat(alert.finding().causeKind()).isEqualTo(Cause.Kind.SWEEP);
    assertThat(alert.advice().plan())
        .extracting(Plan::cure, Plan::steps)
        .containsExactly(NoRemedy.SLOW_THE_SWEEP, List.of());
  }

  @Test
  void fiveValuesOnFourShardsAreTheKeysFault() {
    assertThat(
            Played.of(
                    "{k: 1}",
                    "6m",
                    "{rate: 150, fields: {k: one-of a b c d e}}",
                    "{rate: 30, onShards: [3], fields: {k: one-of a b c d e}}")
                .first(AlertKind.HOT_SHARD)
                .finding()
                .causeKind())
        .isEqualTo(Cause.Kind.LOW_CARDINALITY);
  }

  @Test
  void anUnshardedCollectionHeatsItsPrimaryAndNoKeyRuleApplies() {
    Played played = Played.of(null, "5m", "{rate: 60}");
    assertThat(played.changes()).containsExactly("hot_shard fired");
    assertThat(played.first(AlertKind.HOT_SHARD).finding().causeKind())
        .isEqualTo(Cause.Kind.UNSHARDED_COLLECTION);
  }

  @Test
  void skewUnderFiftyWritesASecondIsNotHotAndNotCalledHealthy() {
    Played played = Played.of(null, "10m", "{rate: 40}");
    assertThat(played.changes()).isEmpty();
    assertThat(played.status().state()).isEqualTo(Status.State.TOO_FEW_WRITES);
  }

  @Test
  void aShardAboveItsCapacityIsCriticalEvenWithoutSkew() {
    RuleSettings settings = RuleSettings.DEFAULT.withCapacities(Map.of("*", 100.0, "shard2", 30.0));
    Played played = Played.of(Played.scenario("{k: 1}", "5m", EVEN), settings, write -> write);
    assertThat(played.alerts())
        .singleElement()
        .extracting(Alert::subject, alert -> alert.finding().severity())
        .containsExactly("shard2", Severity.CRITICAL);
  }

  @Test
  void aFeedThatTurnsUnreadableResolvesNothing() {
    Played played =
        Played.of(
            Played.scenario("{_id: 1}", "20m", "{rate: 60}"),
            RuleSettings.DEFAULT,
            write ->
                write.time().seconds() < Played.START + 300
                    ? write
                    : new FeedRecord.Malformed("bad"));
    assertThat(played.changes()).containsExactly("monotonic_key fired", "hot_shard fired");
    assertThat(played.status().state()).isEqualTo(Status.State.WRITES_MISSING);
  }

  @Test
  void aLateWriteCountsInTheTotals() {
    var replay = new Replay(Fixtures.twoChunks(), Scope.ALL, RuleSettings.DEFAULT);
    Stream.of(200, 4_000_000_000L, 210)
        .forEach(second -> replay.accept(Fixtures.byId("db.x", null, second.longValue())));
    assertThat(replay.finish().events()).isEqualTo(new EventCounts(3, 0, 1, Skipped.NONE));
  }
}
