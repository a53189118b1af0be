package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.PriorAlert;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.testing.DrivenAlerts;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LifecycleTest {
  private final List<Alert> published = new ArrayList<>();
  private final DrivenAlerts alerts = new DrivenAlerts();
  private long now;

  @Test
  void aConditionMustHoldForTwoMinutesWithoutABreak() {
    load(1.5, 120);
    load(0.9, 10);
    load(1.5, 120);
    assertThat(published).isEmpty();
    load(1.5, 10);
    assertThat(published)
        .extracting(Alert::change, Alert::at)
        .containsExactly(tuple(Alert.Change.FIRED, 250L));
  }

  @Test
  void loadAtTheLineDoesNotFlap() {
    for (int i = 0; i < 5; i++) {
      load(1.05, 300);
      load(0.85, 300);
    }
    assertThat(changes()).containsExactly(Alert.Change.FIRED);
    load(0.7, 130);
    assertThat(changes()).containsExactly(Alert.Change.FIRED, Alert.Change.RESOLVED);
  }

  @Test
  void notKnowingResolvesNothing() {
    load(1.5, 130);
    observe(3600, () -> lapse(Verdict.Not.UNKNOWN));
    assertThat(alerts.firing()).hasSize(1);
    observe(130, () -> lapse(Verdict.Not.TOO_FEW_WRITES));
    assertThat(alerts.firing()).isEmpty();
  }

  @Test
  void newNumbersUpdateTheAlertQuietlyAndAHigherSeverityIsPublishedAtOnce() {
    load(1.5, 130);
    load(1.7, 10);
    assertThat(alerts.firing())
        .singleElement()
        .extracting(alert -> ((Symptom.HotShard) alert.finding().symptom()).reading().rate())
        .isEqualTo(1.7);
    load(3, 10);
    assertThat(published)
        .extracting(Alert::change, Alert::since)
        .containsExactly(tuple(Alert.Change.FIRED, 120L), tuple(Alert.Change.UPDATED, 120L));
  }

  @Test
  void everyStateCanBeReachedAndLeftAndNoneIsEndedByNotKnowing() {
    Set<AlertState> reached = EnumSet.of(AlertState.QUIET);
    for (int round = 0; round < AlertState.values().length; round++) {
      for (AlertState state : List.copyOf(reached)) {
        Stream.of(AlertState.Signal.values()).map(state::after).forEach(reached::add);
      }
    }
    assertThat(reached).containsExactly(AlertState.values());
    for (AlertState state : EnumSet.range(AlertState.FIRING, AlertState.RETURNING)) {
      assertThat(state.after(AlertState.Signal.UNKNOWN))
          .isNotIn(AlertState.QUIET, AlertState.PENDING, AlertState.FIRING);
      assertThat(state.after(AlertState.Signal.CLEAR))
          .isIn(AlertState.CLEARING, AlertState.RESTING);
      assertThat(
              state
                  .after(AlertState.Signal.CLEAR)
                  .after(AlertState.Signal.TIMEOUT)
                  .after(AlertState.Signal.TIMEOUT))
          .isEqualTo(AlertState.QUIET);
    }
  }

  private void load(double ofLimit, int seconds) {
    var finding =
        new Finding(
            ofLimit > 2 ? Severity.CRITICAL : Severity.WARNING,
            new Symptom.HotShard(new Symptom.Reading("a", ofLimit, null, null, 1)),
            new Cause.HotRange("db.c"));
    observe(
        seconds,
        () ->
            ofLimit
                    >= alerts
                        .alerts()
                        .asPriors(Debounce.DEFAULT)
                        .getOrDefault(finding.key(), PriorAlert.NONE)
                        .strictness()
                        .scale()
                ? alerts.holds(finding, now)
                : lapse(Verdict.Not.CLEAR));
  }

  private List<Alert> lapse(Verdict.Not why) {
    return alerts.lapses(AlertKind.HOT_SHARD, why, null, now);
  }

  private void observe(int seconds, Supplier<List<Alert>> verdict) {
    for (long end = now + seconds; now < end; now += 10) {
      published.addAll(verdict.get());
    }
  }

  private List<Alert.Change> changes() {
    return published.stream().map(Alert::change).toList();
  }
}
