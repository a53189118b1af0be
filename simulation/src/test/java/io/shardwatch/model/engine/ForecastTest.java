package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.testing.Fixtures;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ForecastTest {
  private static final String EVEN = "{rate: 120, fields: {k: between 0 399999}}";
  private static final String ON_SHARD_1 = ", fields: {k: between 110000 190000}}";

  @Test
  void aForecastComesFirstAndGivesWayToTheHotShard() {
    Played played = Played.of("{k: 1}", "50m", EVEN, "{rate: {15m: 0, 45m: 45}" + ON_SHARD_1);
    assertThat(played.changes())
        .containsExactly(
            "hot_shard_forecast fired", "hot_shard fired", "hot_shard_forecast resolved");
    assertThat(played.alerts())
        .filteredOn(alert -> alert.outcome() != null)
        .extracting(alert -> alert.outcome().reason())
        .containsExactly(Outcome.Reason.ARRIVED);
    Expectation expected =
        played.first(AlertKind.HOT_SHARD_FORECAST).finding().symptom().expectation();
    assertThat(Played.START + 35 * 60).isBetween(expected.earliest(), expected.latest());
    assertThat(played.status().shards().get(1).peak()).isCloseTo(75, within(4.0));
  }

  @Test
  void aForecastResolvesWhenTheTrendEnds() {
    Played played = Played.of("{k: 1}", "100m", EVEN, "{rate: {15m: 0, 27m: 18}" + ON_SHARD_1);
    assertThat(played.changes())
        .containsExactly("hot_shard_forecast fired", "hot_shard_forecast resolved");
  }

  @Test
  void aForecastIsUpdatedWhenTheTrendSpeedsUp() {
    List<Expectation> told = expectationsOf("58m", "{15m: 0, 50m: 8.4, 56m: 30}");

    assertThat(told.get(told.size() - 1).at()).isLessThan(told.get(0).earliest());
  }

  /** The first range is wide enough to hold this one's time, but a later one is not. */
  @Test
  void soIsOneThatSpeedsUpLate() {
    List<Expectation> told = expectationsOf("75m", "{15m: 0, 65m: 12, 73m: 30}");

    assertThat(told.get(told.size() - 1).at()).isLessThan(told.get(told.size() - 2).earliest());
  }

  private static List<Expectation> expectationsOf(String duration, String rise) {
    List<Alert> forecasts =
        Played.of("{k: 1}", duration, EVEN, "{rate: " + rise + ON_SHARD_1).alerts().stream()
            .filter(
                alert ->
                    alert.kind() == AlertKind.HOT_SHARD_FORECAST
                        && alert.change() != Alert.Change.RESOLVED)
            .toList();
    assertThat(forecasts)
        .extracting(Alert::change)
        .startsWith(Alert.Change.FIRED, Alert.Change.UPDATED)
        .containsOnlyOnce(Alert.Change.FIRED);
    return forecasts.stream().map(alert -> alert.finding().symptom().expectation()).toList();
  }

  @Test
  void historyStaysTheSameSizeAfterMonths() {
    LoadHistory history = LoadHistory.EMPTY;
    for (long minute = 1; minute <= 130 * 1440; minute++) {
      history = history.plus(60 * minute, 100, 90);
    }
    assertThat(
            List.of(
                history.minutes().rates().length,
                history.tenMinutes().rates().length,
                history.twoHours().rates().length))
        .containsExactly(180, 1152, 1440);
    assertThat(history.twoHours().rates()).containsOnly(100);
  }

  @Test
  void aGrowingValueIsForeseenWithTheTimeItWillBeUnmovable() {
    // 256 MB at 100 kB/s takes 2,684 s.
    Alert alert =
        Played.of(
                "{k: \"hashed\"}",
                "10m",
                "{rate: 50, fields: {k: between 0 999999}}",
                "{rate: 5, bytes: 20000, fields: {k: one-of 42}}")
            .first(AlertKind.JUMBO_FORECAST);
    assertThat(Played.summaryOf(alert)).startsWith("{k: 42} has gained").contains("256 MB");
    assertThat(alert.finding().symptom().expectation().at() - Played.START)
        .isCloseTo(2684, withinPercentage(10));
  }

  @Test
  void deletesOffsetAValuesGrowth() {
    assertThat(
            Played.of(
                    "{k: \"hashed\"}",
                    "30m",
                    "{rate: 50, fields: {k: between 0 999999}}",
                    "{rate: 5, bytes: 20000, fields: {k: one-of 42}}",
                    "{rate: 5, operation: delete, fields: {k: one-of 42, _id: between 0 999999}}")
                .changes())
        .isEmpty();
  }

  @Test
  void aChunkThatMongoDbFlaggedIsReported() {
    Chunk plain = Fixtures.chunk(null, null, "a", 100);
    var catalog =
        Catalog.of(
            List.of(
                Snapshot.parse(
                    Fixtures.snapshot(
                        100, new Chunk(plain.uuid(), plain.range(), plain.history(), true)))));
    var replay = new Replay(catalog, Scope.ALL, RuleSettings.DEFAULT);
    var random = new SplittableRandom(1);
    IntStream.range(0, 600)
        .forEach(i -> replay.accept(Fixtures.insert(200 + i / 2, i, random.nextInt())));
    assertThat(replay.finish().firing())
        .singleElement()
        .satisfies(
            alert ->
                assertThat(Played.summaryOf(alert)).contains("flagged 1 chunk of db.c as jumbo"));
  }
}
