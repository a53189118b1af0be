package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.testing.DrivenAlerts;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import io.shardwatch.store.EncodedShelves;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an alert says between the end of its condition and its own. */
class ClearingTest {
  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders =
      cluster.sharded("db.orders", "{k: 1}").stores(80, 0, 4000).writes(160, 0, 4000);

  @Test
  void aCoolingShardGivesItsPresentRateAndWhatItWas() {
    orders.writes(200, 1200, 1700);
    cluster.play(215);
    orders.flows.remove(1);
    JsonNode cooling = json(cluster.play(100).current(), AlertKind.HOT_SHARD);
    JsonNode resolved = json(cluster.play(140).published(), AlertKind.HOT_SHARD);

    for (JsonNode alert : List.of(cooling, resolved)) {
      assertThat(alert.path("condition").asText()).isEqualTo("clearing");
      assertThat(alert.at("/figures/writesPerSecond").asDouble()).isCloseTo(40, within(4.0));
      assertThat(alert.path("summary").asText())
          .matches(
              "shard1 is cooling: it now takes [34]\\d writes/s, .*\\. It was hot, because of busy"
                  + " key ranges of db.orders, and peaked at 24\\d writes/s at 2027-01-15 08:0[23]"
                  + " UTC\\.");
    }
    assertThat(cooling.path("state").asText()).isEqualTo("firing");
    assertThat(resolved.at("/outcome/before").asDouble()).isCloseTo(240, within(6.0));
  }

  @Test
  void aKeyAlertResolvesWithThePresentShareAndStillHidesItsValue() {
    orders.writes(200, 1500, 1501);
    cluster.play(215);
    orders.flows.remove(1);
    List<Alert> published = cluster.play(480).published();

    JsonNode resolved = json(published, AlertKind.HOT_KEY);
    assertThat(resolved.path("state").asText()).isEqualTo("resolved");
    assertThat(resolved.at("/figures/share").asDouble()).isLessThan(0.02);
    assertThat(resolved.at("/figures/limit").asDouble()).isEqualTo(0.2);
    assertThat(resolved.path("summary").asText())
        .startsWith("This is clearing: the busiest key value now takes 0")
        .endsWith("{k: 1500} took 56% of its writes.");
    assertThat(published)
        .map(alert -> AlertJson.of(alert, "c", KeyValues.hidden()).path("summary").asText())
        .noneMatch(summary -> summary.contains("1500"));
  }

  @Test
  void aForecastWhoseTimeHasComeUnseenNoLongerCountsDownEvenAfterARestart() {
    var alerts = new DrivenAlerts(new EncodedShelves());
    var reading = new Symptom.Reading("a", 87, 50.0, null, 100);
    var forecast =
        new Finding(
            Severity.WARNING,
            new Symptom.Heating(
                reading, false, Forecast.Course.STEADY, 30, 600, Expectation.in(120, 300, 2), null),
            null);
    alerts.holds(forecast, 0);
    alerts.holds(forecast, 120);

    alerts.step(410);
    assertThat(summaryOf(alerts)).contains("in about 5 min");
    alerts.step(420);
    assertThat(summaryOf(alerts))
        .isEqualTo(
            "How a stands now is not known. At 1970-01-01 00:02 UTC, it took 87 writes/s and was"
                + " expected to reach its limit at about 1970-01-01 00:07 UTC.");

    alerts.lapses(AlertKind.HOT_SHARD_FORECAST, Verdict.Not.CLEAR, new Measure.Load(reading), 480);
    assertThat(summaryOf(alerts))
        .startsWith("a is not rising toward its line: it now takes 87 writes/s");
  }

  private static String summaryOf(DrivenAlerts alerts) {
    return json(alerts.firing(), AlertKind.HOT_SHARD_FORECAST).path("summary").asText();
  }

  private static JsonNode json(List<Alert> alerts, AlertKind kind) {
    return AlertJson.of(
        alerts.stream()
            .filter(alert -> alert.kind() == kind)
            .reduce((first, last) -> last)
            .orElseThrow(),
        "c");
  }
}
