package io.shardwatch.model.alert;

import io.shardwatch.model.Labels;

/**
 * An alert at one moment. Its identity is its cluster, kind and subject.
 *
 * @param at the event time of this moment, in epoch seconds
 * @param since when it fired
 * @param finding once resolved, the last one that held
 */
public record Alert(
    AlertKind kind, String subject, Change change, long at, long since, Finding finding) {

  /** What happened to the alert at this moment. */
  public enum Change {
    FIRED,
    UPDATED,
    RESOLVED
  }

  public String id(String cluster) {
    return cluster + '/' + Labels.of(kind) + '/' + subject;
  }

  public String state() {
    return change == Change.RESOLVED ? "resolved" : "firing";
  }
}
