package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.facts.trend.Direction;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyAlertsTest {

  @ParameterizedTest
  @CsvSource({
    "object-id,RISING",
    "date,RISING",
    "text-time,RISING",
    "counter,RISING",
    "countdown,FALLING",
    "counter 200,RISING",
    "date 30s,RISING",
    "object-id 2m,RISING",
    "text-time 1m,RISING",
    "date 3h,RISING"
  })
  void aKeyThatMovesOneWayFiresWithinFiveMinutes(String values, Direction direction) {
    Played played = Played.of("{k: 1}", "12m", "{rate: 10, fields: {k: " + values + "}}");
    assertThat(played.changes())
        .filteredOn(change -> change.startsWith("monotonic"))
        .containsExactly("monotonic_key fired");
    assertThat(played.changes()).doesNotContain("low_cardinality fired");
    assertThat(played.first(AlertKind.MONOTONIC_KEY).at() - Played.START).isLessThanOrEqualTo(300);
    assertThat(played.key().direction()).isEqualTo(direction);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {_id: "hashed"}        | _id: object-id
          {k: 1}                 | k: between 0 999999
          {k: 1}                 | k: between 0 99
          {t: 1, at: 1}          | t: between 0 49, at: date
          {t: 1, at: 1}          | t: between 0 7, at: date
          {t: "hashed", at: 1}   | t: between 0 499, at: object-id
          {t: 1, _id: "hashed"}  | t: one-of 1 1 1 1 1 1 1 2 3 4
          """)
  void aSoundKeyRaisesNothing(String key, String fields) {
    Played played = Played.of(key, "30m", "{rate: 20, fields: {" + fields + "}}");
    assertThat(played.changes()).isEmpty();
    assertThat(played.key().judged()).isTrue();
    assertThat(played.key().direction()).isEqualTo(Direction.NONE);
  }

  @Test
  void aBigTenantsEdgeIsAFindingButNotTheKeysDirection() {
    Played played =
        Played.of(
            "{t: 1, at: 1}",
            "8m",
            "{rate: 14, fields: {t: between 0 999, at: date}}",
            "{rate: 6, fields: {t: one-of 500, at: date 10s}}");
    Edge edge =
        ((Symptom.MovingEdge) played.first(AlertKind.MONOTONIC_KEY).finding().symptom()).edge();
    assertThat(edge.prefix()).isEqualTo(KeyValue.of(new BsonInt32(500)));
    assertThat(edge.share()).isCloseTo(0.3, within(0.06));
    assertThat(played.key().direction()).isEqualTo(Direction.NONE);
  }

  @ParameterizedTest
  @CsvSource({"4,false", "3,false", "2,true", "1,true"})
  void edgesHeatNothingOnceMostShardsHaveOne(int writers, boolean fires) {
    Played played =
        Played.of(
            "{w: 1, n: 1}",
            "8m",
            Stream.concat(
                    Stream.of("{rate: 1, fields: {w: between 0 399, n: counter}}"),
                    IntStream.range(0, writers)
                        .mapToObj(
                            w ->
                                "{rate: 10, fields: {w: one-of %d, n: counter}}"
                                    .formatted(100 * w + 50)))
                .toArray(String[]::new));

    assertThat(played.changes()).isEqualTo(fires ? List.of("monotonic_key fired") : List.of());
  }

  @Test
  void anEdgeIsFoundAmongManyUpdates() {
    assertThat(
            Played.of(
                    "{k: 1}",
                    "8m",
                    "{rate: 100, operation: update, fields: {k: between -999999 -1}}",
                    "{rate: 1, fields: {k: counter}}")
                .first(AlertKind.MONOTONIC_KEY)
                .finding()
                .severity())
        .isEqualTo(Severity.INFO);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{6m: 0, 361s: 20}", "{5m: 0, 10m: 40}"})
  void loadThatShiftsToAnotherRangeIsNoTrend(String rate) {
    assertThat(
            Played.of(
                    "{k: 1}",
                    "15m",
                    "{rate: 10, fields: {k: between 0 99999}}",
                    "{rate: " + rate + ", fields: {k: between 200000 299999}}")
                .changes())
        .doesNotContain("monotonic_key fired");
  }

  @Test
  void oneValueIsAHotKeyFromAFifthOfTheWritesOnFourShards() {
    assertThat(
            Played.of(
                    "{k: 1}",
                    "10m",
                    "{rate: 17, fields: {k: between 0 99999}}",
                    "{rate: 3, fields: {k: one-of 7}}")
                .changes())
        .isEmpty();
    Played played =
        Played.of(
            "{k: 1}",
            "10m",
            "{rate: 15, fields: {k: between 0 99999}}",
            "{rate: 5, fields: {k: one-of 7}}");
    assertThat(played.changes()).containsExactly("hot_key fired");
    assertThat(played.key().profile().heaviest().share()).isCloseTo(0.25, within(0.02));
  }

  @Test
  void aMissingFieldIsTheValueNull() {
    Played played =
        Played.of(
            "{k: \"hashed\"}",
            "5m",
            "{rate: 6, fields: {k: between 0 99999}}",
            "{rate: 4, fields: {k: missing}}");
    assertThat(Played.summaryOf(played.first(AlertKind.HOT_KEY))).startsWith("{k: null} takes");
  }

  @Test
  void equalValuesAreACoarseKeyAndNoTrend() {
    Played played = Played.of("{k: 1}", "10m", "{rate: 10, fields: {k: one-of a b c d e f g h}}");
    assertThat(played.changes()).containsExactly("low_cardinality fired");
    assertThat(played.key().profile().wholeKey().distinct()).isEqualTo(8);
  }

  @Test
  void aCollectionUnderOneWriteASecondIsNotJudged() {
    Played played = Played.of("{_id: 1}", "20m", "{rate: 0.6}");
    assertThat(played.changes()).isEmpty();
    assertThat(played.key().judged()).isFalse();
  }

  @Test
  void theAlertResolvesWhenTheWritesStop() {
    Played played = Played.of("{_id: 1}", "15m", "{rate: {5m: 10, 301s: 0}}");
    assertThat(played.changes()).containsExactly("monotonic_key fired", "monotonic_key resolved");
    assertThat(played.status().keys()).isEmpty();
  }
}
