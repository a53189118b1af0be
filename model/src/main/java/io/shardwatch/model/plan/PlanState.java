package io.shardwatch.model.plan;

/** Where a published plan stands. */
public enum PlanState {
  NOT_STARTED,
  UNDER_WAY,
  /** It has started, and its steps keep failing or none has been taken for a while. */
  STALLED,
  DONE,
  /** Given up, by a person or by its alerts ending. */
  ABANDONED,
  /** No alert carries it any more. */
  ENDED;

  /** What can happen to a plan. */
  public enum Event {
    /** The cluster shows none of its steps, as before a paste or after an undo. */
    NO_STEP_SHOWN,
    SOME_STEPS_SHOWN,
    /** Some are shown, and it is getting no further. */
    STUCK,
    ALL_STEPS_SHOWN,
    /** Its collection has no problem left. */
    UNNEEDED,
    GIVEN_UP,
    /** It has been over for long enough. */
    TIMEOUT
  }

  /**
   * The table of transitions. A plan that is under way outlives its alerts, since its script still
   * runs.
   */
  public PlanState after(Event event) {
    if (this == ABANDONED || this == ENDED) {
      return event == Event.TIMEOUT ? ENDED : this;
    }
    return switch (event) {
      case NO_STEP_SHOWN -> NOT_STARTED;
      case SOME_STEPS_SHOWN -> UNDER_WAY;
      case STUCK -> STALLED;
      case ALL_STEPS_SHOWN -> DONE;
      case UNNEEDED -> this == NOT_STARTED ? ENDED : this == STALLED ? ABANDONED : this;
      case GIVEN_UP -> this == DONE ? this : ABANDONED;
      case TIMEOUT -> this == DONE ? ENDED : this;
    };
  }
}
