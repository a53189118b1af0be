package io.shardwatch.app.console;

import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.rules.Severity;

/** A state in a word. Each tone has a shape as well as a colour. */
public record Badge(Tone tone, String text) {

  /** Worst first. */
  public enum Tone {
    CRITICAL,
    WARNING,
    INFO,
    UNKNOWN,
    GOOD,
    PLAIN;

    static Tone of(Severity severity) {
      return valueOf(severity.name());
    }

    public String style() {
      return Labels.of(this);
    }
  }

  static Badge of(Severity severity) {
    return new Badge(Tone.of(severity), Words.capitalised(Labels.of(severity)));
  }

  static Badge of(Outcome.Reason reason) {
    return new Badge(
        reason == Outcome.Reason.FIXED || reason == Outcome.Reason.ROOM_ADDED
            ? Tone.GOOD
            : Tone.PLAIN,
        Words.capitalised(Labels.of(reason).replace('_', ' ')));
  }
}
