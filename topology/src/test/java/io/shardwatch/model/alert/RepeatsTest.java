package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.Json;
import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.recurrence.Schedule;
import io.shardwatch.model.testing.DrivenAlerts;
import io.shardwatch.store.EncodedShelves;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A shard that keeps getting hot, on rates alone. Its peer takes 100 writes/s. */
class RepeatsTest {
  private static final long START = Instant.parse("2027-01-04T00:00:00Z").getEpochSecond();

  @Test
  void aFirstSpellResolvesAtOnceAndALaterOneAfterTwoCoolHours() {
    assertThat(changes(300, minute -> minute < 160 && minute % 50 >= 40 ? 400 : 100))
        .containsExactly(
            "42 fired warning", "52 resolved warning", "92 fired warning", "270 resolved warning");
  }

  @Test
  void aHoleIsNotCoolTime() {
    assertThat(
            changes(500, minute -> minute >= 160 && minute < 340 ? Double.NaN : twoSpells(minute)))
        .endsWith("401 resolved warning");
  }

  @Test
  void loadJustUnderTheLineIsCoolBetweenSpells() {
    assertThat(changes(300, minute -> minute > 110 ? 190 : twoSpells(minute)))
        .endsWith("220 resolved warning");
  }

  @ParameterizedTest
  @CsvSource({"400,302 fired warning", "700,302 fired warning", "1200,302 fired critical"})
  void aThirdFiringInADayIsAsSevereAndAsPromptAsTheFirst(double rate, String third) {
    assertThat(changes(310, minute -> minute >= 300 ? rate : twoSpells(minute))).endsWith(third);
  }

  @Test
  void aCriticalRepeatFiresAsSoonAsTheFirstSpellDid() {
    assertThat(changes(310, minute -> minute >= 300 || twoSpells(minute) > 100 ? 1200 : 100))
        .endsWith("302 fired critical");
  }

  @Test
  void severityDoesNotFollowEachSpell() {
    assertThat(changes(600, minute -> minute % 60 < 50 ? 100 : 400 + 800 * (minute / 60 % 2)))
        .containsExactly("52 fired warning", "62 resolved warning", "112 fired critical");
  }

  @Test
  void loadAtTheCriticalRateDoesNotFlap() {
    assertThat(changes(60, minute -> minute / 5 % 2 == 0 ? 1050 : 950))
        .containsExactly("3 fired critical");
  }

  @Test
  void aGrowingNightlyJobIsSaidAsAPattern() {
    List<Alert> alerts =
        replay(5 * 1440, minute -> minute % 1440 / 20 == 6 ? 400 + 50 * (minute / 1440) : 100);

    assertThat(AlertJson.of(alerts.get(2), "c").has("pattern")).as("the second night").isFalse();
    JsonNode last = AlertJson.of(alerts.get(alerts.size() - 1), "c");
    assertThat(Json.parse(last.path("pattern").toString()))
        .isEqualTo(
            Json.parse(
                """
                {"kind": "daily", "from": "02:00", "until": "02:21", "days": 5, "spells": 5,
                 "since": "2027-01-04T02:00:20Z", "usualSeconds": 1240, "trend": "growing",
                 "nextExpectedAt": "2027-01-09T02:00:20Z",
                 "growthPerDay": 50.0, "highestPeak": 600.0, "spellsPerDay": 1.0, "usualPeak": 500.0}
                """));
    assertThat(last.path("summary").asText())
        .endsWith(
            "It has been hot 5 times in 4 days, between 02:00 and 02:21 UTC on 5 separate days. A"
                + " spell usually lasts 21 min and reaches 500 writes/s, and the highest reached"
                + " 600; the daily peak is growing by about 50 writes/s a day. By that schedule,"
                + " the next starts at 2027-01-09 02:00 UTC.");
  }

  @Test
  void theRecordOfSpellsOutlivesARestartAndFallsSilentAfterEightDays() {
    var alerts = new DrivenAlerts(new EncodedShelves());
    var hot =
        new Finding(
            Severity.WARNING,
            new Symptom.HotShard(new Symptom.Reading("a", 400, 100.0, null, 200)),
            null);
    for (long now = START; now < START + 4 * 1200; now += 10) {
      if (now % 1200 < 600) {
        alerts.holds(hot, now);
      } else {
        alerts.lapses(AlertKind.HOT_SHARD, Verdict.Not.CLEAR, null, now);
      }
    }

    assertThat(alerts.firing())
        .singleElement()
        .extracting(alert -> alert.finding().pattern().schedule())
        .isEqualTo(new Schedule.Every(1200));
  }

  private static double twoSpells(int minute) {
    return minute < 100 && minute % 50 >= 40 ? 400 : 100;
  }

  /** By minute: firings, resolutions and new severities. */
  private static List<String> changes(int minutes, IntToDoubleFunction rate) {
    List<String> changes = new ArrayList<>();
    Severity last = null;
    for (Alert alert : replay(minutes, rate)) {
      Severity severity = alert.finding().severity();
      if (alert.change() != Alert.Change.UPDATED || severity != last) {
        changes.add(
            (alert.at() - START) / 60
                + " "
                + Labels.of(alert.change())
                + " "
                + Labels.of(severity));
      }
      last = severity;
    }
    return changes;
  }

  private static List<Alert> replay(int minutes, IntToDoubleFunction rate) {
    List<RateSeries.Row> rows =
        IntStream.range(0, minutes)
            .mapToObj(
                minute ->
                    new RateSeries.Row(
                        START + 60L * minute, new double[] {100, rate.applyAsDouble(minute)}))
            .toList();
    return RateReplay.of(new RateSeries(List.of("a", "b"), rows), RuleSettings.DEFAULT)
        .alerts()
        .stream()
        .filter(alert -> alert.kind() == AlertKind.HOT_SHARD)
        .toList();
  }
}
