package io.shardwatch.model.plan;

import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.mongo.routing.CollectionRouting;
import java.util.Set;

/**
 * A collection's published plan, and what is needed to follow it.
 *
 * @param answers the {@link Problems#demandOf demands} that it has been made or checked for
 * @param revision changes with its steps and its risks
 * @param premises a fingerprint of the facts that it rests on; 0 where that is not known
 * @param checkedAt when it was last played through on the present load
 * @param reconsideredAt when a better plan was last looked for
 * @param steps a fingerprint of how far its steps have got
 * @param advancedAt when they last got further
 */
public record TrackedPlan(
    Advice advice,
    Set<String> answers,
    long revision,
    long premises,
    long checkedAt,
    long reconsideredAt,
    long steps,
    long advancedAt) {
  /** A started plan changes some of those facts itself. */
  boolean restsOn(long facts) {
    return advice.isStarted() || premises == 0 || premises == facts;
  }

  public Plan plan() {
    return advice.plan();
  }

  /** With the progress that the catalog shows. */
  TrackedPlan following(CollectionRouting routing) {
    PlanState state = advice.progress().after(PlanState.shownBy(routing, plan()));
    long shown =
        Fingerprints.of(
            state
                + plan().stepsOf(Step.MoveRange.class).stream()
                    .map(move -> routing.placement().within(move.range()))
                    .toList()
                    .toString());
    return new TrackedPlan(
        new Advice(plan(), state),
        answers,
        revision,
        premises,
        checkedAt,
        reconsideredAt,
        shown,
        shown == steps ? advancedAt : routing.now());
  }

  public TrackedPlan with(Plan latest, Set<String> demands) {
    return new TrackedPlan(
        new Advice(latest, advice.progress()),
        demands,
        revision,
        premises,
        checkedAt,
        reconsideredAt,
        steps,
        advancedAt);
  }
}
