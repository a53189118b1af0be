package io.shardwatch.model.alert;

/** A rule's answer for one subject at one time. */
public sealed interface Verdict {

  record Holds(Finding finding) implements Verdict {}

  /** The condition does not hold. */
  enum Not implements Verdict {
    CLEAR,
    /** The writes have all but stopped, which ends an alert as surely as a cure does. */
    TOO_FEW_WRITES,
    /** The evidence is missing, so an alert neither fires nor resolves. */
    UNKNOWN
  }
}
