package io.shardwatch.model.alert;

/** Where an alert stands. Users see it as firing in every state but the first two. */
public enum AlertState {
  QUIET,
  /** Its rule holds, but has not for long enough. */
  PENDING,
  FIRING,
  /** The evidence is missing, so it neither holds nor clears. */
  UNCONFIRMED,
  /** Its rule no longer holds, but has not been clear for long enough. */
  CLEARING,
  /** It is over, but likely to come back, as between the spells of a nightly job. */
  RESTING,
  /** It is back after a rest, but has not held for long enough. */
  RETURNING;

  /** What can happen to an alert in a slice. */
  public enum Signal {
    HOLDS,
    CLEAR,
    UNKNOWN,
    /** It has been in its state for as long as that state lasts. */
    TIMEOUT;

    private AlertState choose(
        AlertState holds, AlertState clear, AlertState unknown, AlertState timeout) {
      return switch (this) {
        case HOLDS -> holds;
        case CLEAR -> clear;
        case UNKNOWN -> unknown;
        case TIMEOUT -> timeout;
      };
    }
  }

  /** The table of transitions. */
  public AlertState after(Signal signal) {
    return switch (this) {
      case QUIET -> signal.choose(PENDING, QUIET, QUIET, QUIET);
      case PENDING -> signal.choose(PENDING, QUIET, QUIET, FIRING);
      case FIRING, UNCONFIRMED -> signal.choose(FIRING, CLEARING, UNCONFIRMED, this);
      case CLEARING -> signal.choose(FIRING, CLEARING, UNCONFIRMED, RESTING);
      case RESTING -> signal.choose(RETURNING, RESTING, RESTING, QUIET);
      case RETURNING -> signal.choose(RETURNING, RESTING, RESTING, FIRING);
    };
  }

  /**
   * Whether its condition is going on, so that the lower limits apply and load at the line cannot
   * flap.
   */
  boolean isGoingOn() {
    return this == FIRING || this == UNCONFIRMED || this == CLEARING;
  }
}
