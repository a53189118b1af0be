package io.shardwatch.model.plan;

import io.shardwatch.model.facts.ClusterFacts;
import java.time.Duration;
import java.util.Set;

/**
 * A collection's published plan, and what is needed to follow it. Times are epoch seconds.
 *
 * @param answers the {@link Problems#demandOf demands} that it has been made or checked for
 * @param revision changes with its steps and its risks
 * @param premises a fingerprint of the facts that it rests on; 0 where that is not known
 * @param checkedAt when it was last played through on the present load
 * @param reconsideredAt when a better plan was last looked for
 */
public record TrackedPlan(
    Advice advice,
    Set<String> answers,
    long revision,
    long premises,
    long checkedAt,
    long reconsideredAt,
    Course course) {

  /** A chunk takes a minute or two to move, and a longer one is seen running. */
  private static final long STALL_SECONDS = Duration.ofMinutes(10).toSeconds();

  /**
   * @param steps a fingerprint of how far its steps have got
   * @param advancedAt when they last got further, or it was given up
   */
  public record Course(long publishedAt, long steps, long advancedAt) {}

  /** A started plan changes some of those facts itself. */
  boolean restsOn(long facts) {
    return advice.isStarted() || premises == 0 || premises == facts;
  }

  public Plan plan() {
    return advice.plan();
  }

  /** With the progress that the cluster shows. */
  TrackedPlan following(ClusterFacts facts) {
    if (plan().steps().isEmpty() || advice.progress() == PlanState.ABANDONED) {
      return this;
    }
    long now = facts.now();
    var traces =
        new PlanTraces(
            plan(),
            facts.routingOf(plan().namespace()),
            facts.catalog().activity().between(course.publishedAt, now));
    long steps = traces.fingerprint();
    long advancedAt = steps == course.steps ? course.advancedAt : now;
    PlanState.Event shown = traces.shown();
    if (shown == PlanState.Event.SOME_STEPS_SHOWN
        && (traces.hasFailed() || now - Math.max(advancedAt, traces.activeAt()) >= STALL_SECONDS)) {
      shown = traces.showsAScript() ? PlanState.Event.STUCK : PlanState.Event.NO_STEP_SHOWN;
    }
    return with(
        advice.with(
            advice.progress().after(shown),
            shown == PlanState.Event.NO_STEP_SHOWN ? null : traces.execution()),
        new Course(course.publishedAt, steps, advancedAt));
  }

  TrackedPlan after(PlanState.Event event, long now) {
    PlanState next = advice.progress().after(event);
    return next == advice.progress()
        ? this
        : with(
            advice.with(next, advice.execution()),
            new Course(course.publishedAt, course.steps, now));
  }

  public TrackedPlan with(Plan latest, Set<String> demands) {
    return new TrackedPlan(
        advice.with(latest), demands, revision, premises, checkedAt, reconsideredAt, course);
  }

  private TrackedPlan with(Advice latest, Course further) {
    return new TrackedPlan(latest, answers, revision, premises, checkedAt, reconsideredAt, further);
  }
}
