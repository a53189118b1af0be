package io.shardwatch.model.plan;

import io.shardwatch.model.mongo.routing.CollectionRouting;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Where a published plan stands. */
public enum PlanState {
  NOT_STARTED,
  UNDER_WAY,
  DONE,
  /** No alert carries it any more. */
  ENDED;

  /** What can happen to a plan. */
  public enum Event {
    /** The catalog shows none of its steps, as before a paste or after an undo. */
    NO_STEP_SHOWN,
    SOME_STEPS_SHOWN,
    ALL_STEPS_SHOWN,
    /** Its collection has no problem left. */
    UNNEEDED,
    /** It has not advanced for longer than its state allows. */
    TIMEOUT
  }

  /**
   * The table of transitions. A started plan outlives its alerts, since its script may still run.
   */
  public PlanState after(Event event) {
    return this == ENDED
        ? ENDED
        : switch (event) {
          case NO_STEP_SHOWN -> NOT_STARTED;
          case SOME_STEPS_SHOWN -> UNDER_WAY;
          case ALL_STEPS_SHOWN -> DONE;
          case UNNEEDED -> this == NOT_STARTED ? ENDED : this;
          case TIMEOUT -> this == NOT_STARTED ? this : ENDED;
        };
  }

  /** How much of a plan the catalog shows to be done. */
  public static Event shownBy(CollectionRouting routing, Plan plan) {
    if (!Objects.equals(plan.key(), routing.key())) {
      return Event.NO_STEP_SHOWN;
    }
    // A trade may end early or not be needed at all, and an index is not in the catalog.
    Set<Boolean> done = new HashSet<>();
    for (Step step : plan.steps()) {
      if (step instanceof Step.SetKey) {
        done.add(true);
      } else if (step instanceof Step.MoveRange move && move.changesShard()) {
        routing
            .placement()
            .within(move.range())
            .forEach(part -> done.add(part.shard().equals(move.toShard())));
      } else if (step instanceof Step.MoveCollection move) {
        routing.placement().ranges().forEach(part -> done.add(part.shard().equals(move.toShard())));
      } else if (step instanceof Step.Split split) {
        done.add(!routing.storage().jumboRanges().contains(split.chunk()));
      }
    }
    if (!done.contains(true)) {
      return Event.NO_STEP_SHOWN;
    }
    return done.contains(false) ? Event.SOME_STEPS_SHOWN : Event.ALL_STEPS_SHOWN;
  }
}
