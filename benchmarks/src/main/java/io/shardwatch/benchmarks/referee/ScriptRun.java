package io.shardwatch.benchmarks.referee;

import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.PlacedRange;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import io.shardwatch.simulation.Story;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An operator's run of one plan: when each step is taken or fails, and what MongoDB logs of that.
 */
final class ScriptRun {
  private static final int SECONDS_PER_STEP = 15;

  /**
   * @param fails whether the step is only tried
   */
  record Attempt(Step step, boolean fails) {}

  private final Plan plan;
  private final NavigableMap<Long, Attempt> attempts = new TreeMap<>();

  ScriptRun(Plan plan, long start, History.Operator operator) {
    this.plan = plan;
    long time = start;
    History.Mishap mishap = operator.mishap();
    for (Step step :
        plan.steps().subList(0, (int) Math.ceil(operator.share() * plan.steps().size()))) {
      if (step.copies() || step.destination().isPresent()) {
        for (int failure = 0;
            failure < Math.min(mishap.failures, step.copies() ? 1 : Integer.MAX_VALUE);
            failure++) {
          attempts.put(time++, new Attempt(step, true));
        }
        time += mishap.pause;
        mishap = History.Mishap.NONE;
      }
      attempts.put(time, new Attempt(step, false));
      time += SECONDS_PER_STEP;
    }
  }

  Plan plan() {
    return plan;
  }

  /** Those from one second up to another, by their time. */
  NavigableMap<Long, Attempt> between(long from, long until) {
    return attempts.subMap(from, true, until, false);
  }

  void play(long now, Story story, Catalog catalog) {
    Attempt attempt = attempts.get(now);
    if (attempt == null) {
      return;
    }
    if (!attempt.fails) {
      story.change(plan.namespace(), attempt.step);
    }
    Optional<PlacedRange> goal = attempt.step.destination();
    if (attempt.step.copies() || goal.isPresent()) {
      catalog.apply(
          new CatalogEntry.Logged(
              new Activity(
                  plan.namespace(),
                  attempt.step.copies() ? Activity.Kind.RESHARD : Activity.Kind.MIGRATION,
                  attempt.fails ? Activity.Phase.FAILED : Activity.Phase.DONE,
                  1000 * now,
                  goal.map(PlacedRange::shard).orElse(""),
                  goal.map(to -> to.range().min()).orElse(null),
                  0,
                  attempt.fails ? "LockTimeout" : "")));
    }
  }
}
