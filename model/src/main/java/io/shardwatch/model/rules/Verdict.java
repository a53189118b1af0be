package io.shardwatch.model.rules;

/** A rule's answer for one subject at one time. */
public sealed interface Verdict {
  record Holds(Severity severity, Symptom symptom) implements Verdict {}

  /** The condition does not hold. */
  enum Not implements Verdict {
    CLEAR,
    /** The writes have all but stopped, which ends an alert as surely as a cure does. */
    TOO_FEW_WRITES,
    /** It holds, but the settings ask not to hear of it. */
    MUTED,
    /** The evidence is missing, so an alert neither fires nor resolves. */
    UNKNOWN
  }
}
