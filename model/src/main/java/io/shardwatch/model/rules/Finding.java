package io.shardwatch.model.rules;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.recurrence.Recurrence;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong, and how badly.
 *
 * @param cause for the symptom of a shard; that of a key is its own cause, and rates alone show
 *     none
 * @param origin for the symptom of a shard, where it is known
 * @param lapse null while the rule holds. Otherwise the symptom is of the past.
 * @param pattern for a hot shard whose spells show one
 */
public record Finding(
    Severity severity,
    Symptom symptom,
    @Nullable Cause cause,
    @Nullable Origin origin,
    @Nullable Lapse lapse,
    @Nullable Recurrence pattern) {
  public Finding(Severity severity, Symptom symptom, @Nullable Cause cause) {
    this(severity, symptom, cause, null, null, null);
  }

  public Finding with(@Nullable Lapse latest) {
    return new Finding(severity, symptom, cause, origin, latest, pattern);
  }

  public Finding withPattern(@Nullable Recurrence latest) {
    return new Finding(severity, symptom, cause, origin, lapse, latest);
  }

  /**
   * The same, once nothing newer is known.
   *
   * @param at the time of its symptom
   */
  public Finding unconfirmed(long at) {
    return with(
        lapse == null
            ? new Lapse(Verdict.Not.UNKNOWN, null, symptom, at, false)
            : new Lapse(Verdict.Not.UNKNOWN, null, lapse.told(), lapse.toldAt(), lapse.peak()));
  }

  /** Null while the rule holds, and while nothing is known. */
  public @Nullable Measure measure() {
    return lapse == null ? null : lapse.now();
  }

  public AlertKind kind() {
    return symptom.kind();
  }

  public AlertKey key() {
    return new AlertKey(kind(), subject());
  }

  public Metric metric() {
    return symptom.metric();
  }

  public String subject() {
    return symptom.subject();
  }

  /** Empty for a shard's symptom without a cause. */
  public String namespace() {
    if (symptom instanceof Symptom.OfCollection collection) {
      return collection.namespace();
    }
    return cause == null ? "" : cause.namespace();
  }

  public Cause.@Nullable Kind causeKind() {
    return cause == null ? null : cause.kind();
  }

  /** Whether someone who knows the other finding would want to hear of this one. */
  public boolean isNewsAfter(Finding other) {
    Expectation expected = symptom.expectation();
    Expectation told = other.symptom.expectation();
    return (expected != null && told != null && !told.allows(expected))
        || severity != other.severity
        || !symptom.measured().equals(other.symptom.measured())
        || hasNewPatternAfter(other)
        || causeKind() != other.causeKind()
        || !namespace().equals(other.namespace())
        || !Objects.equals(symptom.shard(), other.symptom.shard());
  }

  private boolean hasNewPatternAfter(Finding other) {
    return pattern != null
        && (other.pattern == null || (pattern.isGrowing() && !other.pattern.isGrowing()));
  }
}
