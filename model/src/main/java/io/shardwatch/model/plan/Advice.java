package io.shardwatch.model.plan;

/** A plan as alerts and reviews carry it, with how far it has got. */
public record Advice(Plan plan, PlanState progress) {
  public static Advice of(Plan plan) {
    return new Advice(plan, PlanState.NOT_STARTED);
  }

  public boolean isStarted() {
    return progress != PlanState.NOT_STARTED;
  }
}
