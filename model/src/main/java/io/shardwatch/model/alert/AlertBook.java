package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Labels;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows each subject's verdicts over time, and says when an alert fires, changes or resolves. */
final class AlertBook {
  /** A firing alert's finding at one time. */
  record Firing(long at, long since, Finding finding) {
    Firing unconfirmed() {
      return new Firing(at, since, finding.unconfirmed(at));
    }

    Alert toAlert() {
      return Alert.bare(
          at == since ? Alert.Change.FIRED : Alert.Change.UPDATED, at, since, finding);
    }
  }

  /**
   * @param turningSince when the verdict began to disagree with the alert's state
   * @param published null until the alert fires
   * @param current the same with the latest numbers
   */
  record Entry(@Nullable Long turningSince, @Nullable Firing published, @Nullable Firing current) {}

  private static final Entry QUIET = new Entry(null, null, null);

  private final Shelf<Entry> entries;
  private final Debounce debounce;

  AlertBook(Shelves shelves, Debounce debounce) {
    this.entries = shelves.openMirrored("alert", Entry.class);
    this.debounce = debounce;
  }

  /**
   * An alert that goes on although it could have resolved must pass the full test to hold again.
   */
  Strictness strictnessFor(AlertKind kind, String subject) {
    return findingOf(kind, subject) == null
            || secondsClear(kind, subject) >= Math.max(1, debounce.clearSeconds())
        ? Strictness.TO_FIRE
        : Strictness.toGoOn(debounce.clearRatio());
  }

  /** Null unless the alert is firing. */
  @Nullable Finding findingOf(AlertKind kind, String subject) {
    Firing current = entryOf(kind, subject).current;
    return current == null ? null : current.finding;
  }

  /** Returns the alert if it fires, or has news. */
  Optional<Alert> holds(Finding finding, long now) {
    return holds(finding, debounce.holdSeconds(), now);
  }

  /**
   * @param holdSeconds how long the condition must have held to fire
   */
  Optional<Alert> holds(Finding finding, long holdSeconds, long now) {
    Entry entry = entryOf(finding.kind(), finding.subject());
    Firing published = entry.published;
    if (published == null) {
      long since = requireNonNullElse(entry.turningSince, now);
      return now - since < holdSeconds
          ? keep(finding.kind(), finding.subject(), new Entry(since, null, null))
          : Optional.of(publish(new Firing(now, now, finding)));
    }
    var latest = new Firing(now, published.since, finding);
    if (!finding.isNewsAfter(published.finding)) {
      return keep(finding.kind(), finding.subject(), new Entry(null, published, latest));
    }
    // Causes and severities become labels, so they change no faster than an alert could fire.
    boolean worse = finding.severity().compareTo(published.finding.severity()) > 0;
    return worse || now - published.at >= debounce.holdSeconds()
        ? Optional.of(publish(latest))
        : keep(
            finding.kind(),
            finding.subject(),
            new Entry(null, published, underOldLabels(latest, requireNonNull(entry.current))));
  }

  /**
   * Returns the alert as resolved if it has been over for long enough. It fires until {@link #end}.
   *
   * @param measure null where nothing is known
   */
  Optional<Alert> lapses(
      AlertKind kind, String subject, Verdict.Not why, @Nullable Measure measure, long now) {
    Entry entry = entryOf(kind, subject);
    Firing published = entry.published;
    if (published == null) {
      entries.delete(prefix(kind) + subject);
      return Optional.empty();
    }
    Firing current = requireNonNull(entry.current);
    if (why == Verdict.Not.UNKNOWN) {
      return keep(kind, subject, new Entry(null, published, current.unconfirmed()));
    }
    // The last numbers that held are those of a window that was already cooling.
    Finding told = published.finding.lapsed(why, measure, published.at);
    long since = requireNonNullElse(entry.turningSince, now);
    var latest = new Firing(now, published.since, current.finding.with(told.lapse()));
    keep(kind, subject, new Entry(since, published, latest));
    return now - since < debounce.clearSeconds()
        ? Optional.empty()
        : Optional.of(
            Alert.bare(
                Alert.Change.RESOLVED,
                now,
                published.since,
                told.withPattern(current.finding.pattern())));
  }

  /** How long a firing alert's condition had been over at its last verdict. */
  long secondsClear(AlertKind kind, String subject) {
    Entry entry = entryOf(kind, subject);
    return entry.current == null || entry.turningSince == null
        ? 0
        : entry.current.at - entry.turningSince;
  }

  void end(Alert resolved) {
    entries.delete(prefix(resolved.kind()) + resolved.subject());
  }

  /** For heat that is back, but has not lasted: new numbers, and an end to the time spent clear. */
  void stirs(AlertKind kind, String subject, Measure measure, long now) {
    Entry entry = entryOf(kind, subject);
    Firing current = requireNonNull(entry.current);
    Finding finding = current.finding.lapsed(Verdict.Not.CLEAR, measure, current.at);
    keep(kind, subject, new Entry(null, entry.published, new Firing(now, current.since, finding)));
  }

  /** A pattern changes as a spell ends, when the rule gives no finding to carry it. */
  void notePattern(String shard, @Nullable Recurrence pattern) {
    Entry entry = entryOf(AlertKind.HOT_SHARD, shard);
    Firing current = entry.current;
    if (current != null && !Objects.equals(pattern, current.finding.pattern())) {
      var latest = new Firing(current.at, current.since, current.finding.withPattern(pattern));
      keep(AlertKind.HOT_SHARD, shard, new Entry(entry.turningSince, entry.published, latest));
    }
  }

  /** A time that was expected and has come is no longer ahead, until the rule has looked again. */
  void expire(long now) {
    doubt(
        finding ->
            finding.lapse() == null
                && finding.symptom().expectation() != null
                && finding.symptom().expectation().at() <= now);
  }

  /** For news that is not in the finding. */
  Alert republish(Alert firing, long now) {
    var latest = new Firing(now, firing.since(), firing.finding());
    entries.put(
        prefix(firing.kind()) + firing.subject(),
        new Entry(entryOf(firing.kind(), firing.subject()).turningSince, latest, latest));
    return latest.toAlert();
  }

  /** The subjects that are firing or about to, and so need a verdict even without writes. */
  List<String> subjects(AlertKind kind) {
    return entries.keys(prefix(kind)).stream()
        .map(key -> key.substring(prefix(kind).length()))
        .toList();
  }

  /** After a gap, no condition has held or been clear without a break. */
  void interrupt() {
    for (String key : entries.keys("")) {
      Entry entry = requireNonNull(entries.get(key));
      entries.put(key, new Entry(null, entry.published, entry.current));
    }
    doubt(finding -> true);
  }

  boolean isEmpty() {
    return entries.keys("", 1).isEmpty();
  }

  /** Most severe first. */
  List<Alert> firing() {
    return entries.values("").stream()
        .map(Entry::current)
        .filter(Objects::nonNull)
        .map(Firing::toAlert)
        .sorted(
            Comparator.<Alert, Severity>comparing(alert -> alert.finding().severity())
                .reversed()
                .thenComparing(Alert::kind))
        .toList();
  }

  private void doubt(Predicate<Finding> which) {
    for (String key : entries.keys("")) {
      Entry entry = requireNonNull(entries.get(key));
      if (entry.current != null && which.test(entry.current.finding)) {
        entries.put(
            key, new Entry(entry.turningSince, entry.published, entry.current.unconfirmed()));
      }
    }
  }

  /** The latest numbers, for as long as other news must wait. */
  private static Firing underOldLabels(Firing latest, Firing before) {
    Finding old = before.finding;
    Symptom symptom = latest.finding.symptom();
    return Objects.equals(symptom.shard(), old.symptom().shard())
            && symptom.metric() == old.metric()
        ? new Firing(
            latest.at,
            latest.since,
            new Finding(old.severity(), symptom, old.cause(), null, latest.finding.pattern()))
        : new Firing(before.at, before.since, old.with(null));
  }

  private Alert publish(Firing firing) {
    entries.put(
        prefix(firing.finding.kind()) + firing.finding.subject(), new Entry(null, firing, firing));
    return firing.toAlert();
  }

  private Optional<Alert> keep(AlertKind kind, String subject, Entry entry) {
    entries.put(prefix(kind) + subject, entry);
    return Optional.empty();
  }

  private Entry entryOf(AlertKind kind, String subject) {
    return requireNonNullElse(entries.get(prefix(kind) + subject), QUIET);
  }

  private static String prefix(AlertKind kind) {
    return Labels.of(kind) + '/';
  }
}
