package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Simulation;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bson.BsonInt32;
import org.bson.BsonObjectId;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandOverTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {k: 1}                | k: period 1d
          {k: "hashed"}         | k: period 1d
          {k: "hashed"}         | k: period 2m
          {k: "hashed"}         | k: one-of 2027-01-15
          {k: 1}                | k: one-of 20270115
          {k: "hashed"}         | k: counter 600
          {k: 1}                | k: countdown 600
          {k: "hashed", c: 1}   | k: period 1h, c: between 0 99999
          """)
  void aValueThatHandsOverIsMonotonicAndNoLongerLeadsTheKey(String key, String fields) {
    Played played = Played.of(key, "10m", "{rate: 20, fields: {" + fields + "}}");

    assertThat(played.changes()).containsExactly("monotonic_key fired");
    assertThat(Played.summaryOf(played.first(AlertKind.MONOTONIC_KEY)))
        .contains("one value after another");
    // A field of the old key is one that the writes already name.
    KeyPattern better =
        key.contains("c: 1") ? KeyPattern.parse("{c: 'hashed'}") : KeyPattern.HASHED_ID;
    assertThat(played.alerts())
        .extracting(alert -> alert.advice().plan().key())
        .containsOnly(better);
  }

  @Test
  void itIsTheCauseOfTheShardThatItHeats() {
    Alert hot =
        Played.of("{k: \"hashed\"}", "4m", "{rate: 120, fields: {k: period 1d}}")
            .first(AlertKind.HOT_SHARD);

    assertThat(hot.finding().causeKind()).isEqualTo(Cause.Kind.MONOTONIC_KEY);
    assertThat(hot.advice().plan().key()).isEqualTo(KeyPattern.HASHED_ID);
  }

  @Test
  void aBigTenantsDayHandsOverWithinTheTenant() {
    Played played =
        Played.of(
            "{t: 1, d: 1}",
            "5m",
            "{rate: 10, fields: {t: between 0 999, d: period 1d}}",
            "{rate: 10, fields: {t: one-of 500, d: period 1d}}");

    assertThat(played.changes()).containsExactly("monotonic_key fired");
    assertThat(played.first(AlertKind.MONOTONIC_KEY).advice().plan().key())
        .isEqualTo(KeyPattern.parse("{t: 1, _id: 'hashed'}"));
  }

  @Test
  void aLongBatchIsKnownFromItsFirstHandOverOn() {
    Played played = Played.of("{k: \"hashed\"}", "50m", "{rate: 10, fields: {k: counter 9000}}");

    assertThat(played.changes())
        .filteredOn(change -> change.startsWith("monotonic"))
        .containsExactly("monotonic_key fired");
    assertThat(played.status().firing())
        .extracting(Alert::kind)
        .containsExactly(AlertKind.MONOTONIC_KEY);
  }

  @Test
  void aTenantThatIsAlwaysHotStaysAHotKeyBesideADay() {
    Played played =
        Played.of(
            "{k: 1}",
            "5m",
            "{rate: 12, fields: {k: period 1d}}",
            "{rate: 8, fields: {k: one-of acme}}");

    assertThat(played.changes()).containsExactlyInAnyOrder("hot_key fired", "monotonic_key fired");
    assertThat(Played.summaryOf(played.first(AlertKind.HOT_KEY))).startsWith("{k: \"acme\"}");
  }

  @Test
  void aHotTenantThatFollowsAnotherIsNoHandOver() {
    Played played =
        Played.of(
            "{k: 1}",
            "12m",
            "{rate: 10, fields: {k: between 0 999}}",
            "{rate: {5m: 10, 301s: 0}, fields: {k: one-of 70}}",
            "{rate: {5m: 0, 301s: 10}, fields: {k: one-of 400}}");

    assertThat(played.changes()).containsExactly("hot_key fired");
    assertThat(played.status().firing().get(0).advice().plan().cure()).isEqualTo(Remedy.REFINE);
  }

  @Test
  void updatesToTodaysDocumentsGetNoSuffixEither() {
    Played played =
        Played.of("{k: 1}", "5m", "{rate: 20, operation: update, fields: {k: period 1d}}");

    assertThat(played.first(AlertKind.HOT_KEY).advice().plan().key())
        .isEqualTo(KeyPattern.HASHED_ID);
  }

  @Test
  void aDayThatWasDividedAmongTheShardsHeatsNone() {
    assertThat(
            Played.of("{k: 1, _id: \"hashed\"}", "5m", "{rate: 20, fields: {k: one-of 2027-01-15}}")
                .changes())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true,MONOTONIC_KEY,RESHARD", "false,HOT_KEY,REFINE"})
  void theStoredSampleTellsThePresentBatchFromABigTenant(
      boolean inTurn, AlertKind kind, Cure cure) {
    var simulation =
        new Simulation(
            Played.scenario(
                "{k: 1}",
                "4m",
                "{rate: 10, fields: {k: between 0 999}}",
                "{rate: 10, fields: {k: one-of 500}}"),
            Played.START,
            1);
    var random = new SplittableRandom(1);
    List<StoredSample.Document> stored =
        IntStream.range(0, 2000)
            .mapToObj(
                i ->
                    KeyValue.of(
                        new BsonObjectId(
                            new ObjectId(
                                Date.from(Instant.ofEpochSecond(Played.START - 600L * (2000 - i))),
                                i)),
                        new BsonInt32(460 + (inTurn ? i / 50 : random.nextInt(40)))))
            .map(values -> new StoredSample.Document(values, 200))
            .toList();
    Catalog catalog = simulation.catalog();
    catalog.putSample(
        "app.c",
        () ->
            new StoredSample(
                "app.c", ClusterTime.BEGINNING, List.of("_id", "k"), List.of(), stored));
    var replay = new Replay(catalog, Scope.ALL, RuleSettings.DEFAULT);
    LongStream.range(0, 240)
        .forEach(second -> simulation.writesAt(Played.START + second).forEach(replay::accept));

    List<Alert> firing = replay.finish().firing();

    assertThat(firing).extracting(Alert::kind).containsExactly(kind);
    assertThat(firing.get(0).advice().plan().cure()).isEqualTo(cure);
  }
}
