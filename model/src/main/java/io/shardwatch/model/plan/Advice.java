package io.shardwatch.model.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan as alerts and reviews carry it, with how far it has got.
 *
 * @param execution null before it has started
 * @param waitsFor the collections whose plans cannot run beside it, and go first
 * @param holdsUp the same for those that go after it
 */
public record Advice(
    Plan plan,
    PlanState progress,
    @Nullable Execution execution,
    List<String> waitsFor,
    List<String> holdsUp) {
  public static Advice of(Plan plan) {
    return new Advice(plan, PlanState.NOT_STARTED, null, List.of(), List.of());
  }

  /** Whether it has been started, and not given up. */
  public boolean isStarted() {
    return progress != PlanState.NOT_STARTED && progress != PlanState.ABANDONED;
  }

  /** Whether it has steps that are still to be taken. */
  public boolean isOutstanding() {
    return !plan.steps().isEmpty() && progress != PlanState.DONE && progress != PlanState.ABANDONED;
  }

  public Advice with(Plan latest) {
    return new Advice(latest, progress, execution, waitsFor, holdsUp);
  }

  public Advice with(PlanState state, @Nullable Execution latest) {
    return new Advice(plan, state, latest, waitsFor, holdsUp);
  }
}
