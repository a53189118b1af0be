package io.shardwatch.simulation;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the alerts once, and then takes the steps of one collection's plan at even intervals. */
final class SimulatedOperator {
  /** A slice is judged only once the fold has seen this many seconds of the next. */
  private static final int SECONDS_TO_CLOSE_A_SLICE = 3;

  private final Scenario.Operator orders;
  private final long readsAlertsOf;
  private @Nullable Plan plan;
  private int taken;

  SimulatedOperator(Scenario.Operator orders, long start) {
    this.orders = orders;
    readsAlertsOf = Slices.startOf(start + orders.at().toSeconds());
  }

  /** The monitor can be no further either, so what is read does not depend on its speed. */
  long needsJudged(long second) {
    return second == startsAt() ? readsAlertsOf : 0;
  }

  /** Ask for the seconds in order. */
  List<Story.Act> actsAt(long second, Supplier<List<Alert>> firing) {
    if (second == startsAt()) {
      plan = planAmong(firing.get());
    }
    Plan held = plan;
    List<Story.Act> acts = new ArrayList<>();
    for (; held != null && taken < held.steps().size() && dueAt(held) <= second; taken++) {
      acts.add(new Story.Act(second, held, taken));
    }
    return acts;
  }

  private @Nullable Plan planAmong(List<Alert> firing) {
    return firing.stream()
        .flatMap(alert -> Stream.ofNullable(alert.advice()))
        .map(Advice::plan)
        .filter(found -> found.namespace().equals(orders.namespace()) && !found.steps().isEmpty())
        .findFirst()
        .orElse(null);
  }

  /**
   * An index takes no time. The monitor cannot see that step, and could replace the plan before the
   * next.
   */
  private long dueAt(Plan held) {
    int indexes = held.stepsOf(Step.CreateIndex.class).size();
    int intervals = Math.max(1, held.steps().size() - indexes - 1);
    return startsAt() + orders.takes().toSeconds() * Math.max(0, taken - indexes) / intervals;
  }

  private long startsAt() {
    return readsAlertsOf + SECONDS_TO_CLOSE_A_SLICE;
  }
}
