package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.explain.FindingText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.testing.DrivenAlerts;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a forecast's verdicts become alerts. */
class ForecastAlertsTest {
  private static final long START = 1_800_057_600;

  private final DrivenAlerts alerts = new DrivenAlerts();
  private final List<String> changes = new ArrayList<>();
  private int minute;

  @Test
  void aForecastThatHasBeenSureStaysAWarning() {
    holds(5, Severity.INFO, 600, false);
    holds(1, Severity.WARNING, 600, false);
    holds(10, Severity.INFO, 600, false);

    assertThat(changes).containsExactly("2 FIRED INFO", "5 UPDATED WARNING");
  }

  @Test
  void aRiseOfEightHoursMayPauseForTwo() {
    holds(5, Severity.WARNING, 8 * 3600, false);
    clear(115);
    holds(5, Severity.WARNING, 8 * 3600, false);
    clear(130);

    assertThat(changes).containsExactly("2 FIRED WARNING", "245 RESOLVED WARNING");
  }

  @Test
  void aForecastIsAWarningHoweverManyCameBeforeIt() {
    for (int round = 0; round < 4; round++) {
      holds(5, Severity.WARNING, 300, round == 3);
      clear(5);
    }

    assertThat(changes)
        .filteredOn(change -> change.contains("FIRED"))
        .containsExactly(
            "2 FIRED WARNING", "12 FIRED WARNING", "22 FIRED WARNING", "32 FIRED WARNING");
  }

  @Test
  void anUnsureForecastSaysMay() {
    var text = new FindingText(KeyValues.shown());

    assertThat(text.of(finding(Severity.INFO, 600, false)))
        .contains("10 min and may reach the hot line");
    assertThat(text.of(finding(Severity.WARNING, 600, false)))
        .contains("10 min and will reach the hot line");
  }

  private void holds(int minutes, Severity severity, long trendSeconds, boolean toCapacity) {
    for (int i = 0; i < minutes; i++) {
      note(alerts.holds(finding(severity, trendSeconds, toCapacity), START + 60L * minute));
    }
  }

  private void clear(int minutes) {
    for (int i = 0; i < minutes; i++) {
      note(
          alerts.lapses(
              AlertKind.HOT_SHARD_FORECAST, Verdict.Not.CLEAR, null, START + 60L * minute));
    }
  }

  private void note(List<Alert> published) {
    published.forEach(
        alert -> changes.add(minute + " " + alert.change() + " " + alert.finding().severity()));
    minute++;
  }

  private static Finding finding(Severity severity, long trendSeconds, boolean toCapacity) {
    return new Finding(
        severity,
        new Symptom.Heating(
            new Symptom.Reading("a", 150, 100.0, null, 200),
            toCapacity,
            Forecast.Course.STEADY,
            50,
            trendSeconds,
            Expectation.in(START, 86_400, 2),
            null),
        null);
  }
}
