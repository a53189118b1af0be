package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Labels;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows each subject's verdicts over time, and says when an alert fires, changes or resolves. */
public final class AlertBook {

  /** Judges one subject. */
  public interface Rule {
    /**
     * @param limitScale 1 to judge against the stated limits; less to ask whether the condition is
     *     still near them
     */
    Verdict judge(double limitScale);
  }

  /**
   * @param turningSince when the verdict began to disagree with the alert's state
   * @param published null until the alert fires
   * @param current the published alert with the latest numbers
   */
  record Entry(@Nullable Long turningSince, @Nullable Alert published, @Nullable Alert current) {}

  private final Shelf<Entry> entries;
  private final Debounce debounce;
  private final Consumer<Alert> output;

  public AlertBook(Shelves shelves, Debounce debounce, Consumer<Alert> output) {
    this.entries = shelves.openMirrored("alert", Entry.class);
    this.debounce = debounce;
    this.output = output;
  }

  public void observe(AlertKind kind, String subject, long now, Rule rule) {
    String key = prefix(kind) + subject;
    Entry entry = requireNonNullElse(entries.get(key), new Entry(null, null, null));
    Entry next =
        entry.published == null || entry.current == null
            ? whileQuiet(
                kind, subject, now, requireNonNullElse(entry.turningSince, now), rule.judge(1))
            : whileFiring(
                entry.published,
                entry.current,
                now,
                requireNonNullElse(entry.turningSince, now),
                rule.judge(debounce.clearRatio()));
    if (next == null) {
      entries.delete(key);
    } else {
      entries.put(key, next);
    }
  }

  /** The subjects that are firing or about to, and so need a verdict even without writes. */
  public List<String> subjects(AlertKind kind) {
    return entries.keys(prefix(kind)).stream()
        .map(key -> key.substring(prefix(kind).length()))
        .toList();
  }

  /** After a gap, no condition has held or been clear without a break. */
  public void interrupt() {
    for (String key : entries.keys("")) {
      Entry entry = requireNonNull(entries.get(key));
      entries.put(key, new Entry(null, entry.published, entry.current));
    }
  }

  public boolean isFiring(AlertKind kind, String subject) {
    Entry entry = entries.get(prefix(kind) + subject);
    return entry != null && entry.published != null;
  }

  public boolean isEmpty() {
    return entries.keys("", 1).isEmpty();
  }

  /** Most severe first. */
  public List<Alert> firing() {
    return entries.values("").stream()
        .map(Entry::current)
        .filter(Objects::nonNull)
        .sorted(
            Comparator.<Alert, Severity>comparing(alert -> alert.finding().severity())
                .reversed()
                .thenComparing(Alert::kind))
        .toList();
  }

  private @Nullable Entry whileQuiet(
      AlertKind kind, String subject, long now, long holdsSince, Verdict verdict) {
    if (!(verdict instanceof Verdict.Holds holds)) {
      return null;
    }
    if (now - holdsSince < debounce.holdSeconds()) {
      return new Entry(holdsSince, null, null);
    }
    return publish(new Alert(kind, subject, Alert.Change.FIRED, now, now, holds.finding()));
  }

  private @Nullable Entry whileFiring(
      Alert published, Alert current, long now, long clearSince, Verdict verdict) {
    if (verdict instanceof Verdict.Holds holds) {
      Finding finding = holds.finding();
      var updated =
          new Alert(
              current.kind(),
              current.subject(),
              Alert.Change.UPDATED,
              now,
              current.since(),
              finding);
      boolean worse = finding.severity().compareTo(published.finding().severity()) > 0;
      if (!finding.isNewsAfter(published.finding())) {
        return new Entry(null, published, updated);
      }
      // Causes and severities become labels, so they change no faster than an alert could fire.
      return worse || now - published.at() >= debounce.holdSeconds()
          ? publish(updated)
          : new Entry(null, published, current);
    }
    if (verdict == Verdict.Not.UNKNOWN) {
      return new Entry(null, published, current);
    }
    if (now - clearSince < debounce.clearSeconds()) {
      return new Entry(clearSince, published, current);
    }
    output.accept(
        new Alert(
            current.kind(),
            current.subject(),
            Alert.Change.RESOLVED,
            now,
            current.since(),
            published.finding()));
    return null;
  }

  private Entry publish(Alert alert) {
    output.accept(alert);
    return new Entry(null, alert, alert);
  }

  private static String prefix(AlertKind kind) {
    return Labels.of(kind) + '/';
  }
}
