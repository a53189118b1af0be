package io.shardwatch.model.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class AlertBookTest {
  private final List<Alert> published = new ArrayList<>();
  private final AlertBook book = new AlertBook(Shelves.onHeap(), Debounce.DEFAULT);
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
    assertThat(book.firing()).hasSize(1);
    observe(130, () -> lapse(Verdict.Not.TOO_FEW_WRITES));
    assertThat(book.firing()).isEmpty();
  }

  @Test
  void newNumbersUpdateTheAlertQuietlyAndAHigherSeverityIsPublishedAtOnce() {
    load(1.5, 130);
    load(1.7, 10);
    assertThat(book.firing())
        .singleElement()
        .extracting(alert -> ((Symptom.HotShard) alert.finding().symptom()).reading().rate())
        .isEqualTo(1.7);
    load(3, 10);
    assertThat(published)
        .extracting(Alert::change, Alert::since)
        .containsExactly(tuple(Alert.Change.FIRED, 120L), tuple(Alert.Change.UPDATED, 120L));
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
            ofLimit >= book.strictnessFor(AlertKind.HOT_SHARD, "a").scale()
                ? book.holds(finding, now)
                : lapse(Verdict.Not.CLEAR));
  }

  private Optional<Alert> lapse(Verdict.Not why) {
    Optional<Alert> over = book.lapses(AlertKind.HOT_SHARD, "a", why, null, now);
    over.ifPresent(book::end);
    return over;
  }

  private void observe(int seconds, Supplier<Optional<Alert>> verdict) {
    for (long end = now + seconds; now < end; now += 10) {
      verdict.get().ifPresent(published::add);
    }
  }

  private List<Alert.Change> changes() {
    return published.stream().map(Alert::change).toList();
  }
}
