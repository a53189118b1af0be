package io.shardwatch.benchmarks.referee;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.plan.Step;
import org.jspecify.annotations.Nullable;

/** Checks what an alert says of its plan's course against what the operator did. */
record ExecutionReferee(@Nullable ScriptRun run, Said said) {
  /** A plan is followed every 30 s. */
  private static final int LAG_SECONDS = 40;

  private static final int STALL_SECONDS = 600;

  void rule() {
    JsonNode plan = said.json().path("plan");
    long now = said.statement().time();
    boolean stalled = plan.path("progress").asText().equals("stalled");
    if (run == null || !run.plan().namespace().equals(said.text("namespace"))) {
      said.rule(Claim.STALLED, !stalled, "nobody has run a script");
      return;
    }
    if (stalled) {
      boolean idle =
          !run.between(0, now).isEmpty()
              && run.between(now - STALL_SECONDS + 1, now - LAG_SECONDS).values().stream()
                  .allMatch(attempt -> attempt.step() instanceof Step.CreateIndex);
      said.rule(
          Claim.STALLED,
          idle || hasFailed(now) || hasFailed(now - LAG_SECONDS),
          "its script goes on");
    }
    if (plan.has("execution") && plan.path("id").asText().equals(run.plan().id())) {
      int failures = plan.at("/execution/failures").asInt();
      boolean agrees =
          failuresBefore(now - LAG_SECONDS) <= failures && failures <= failuresBefore(now);
      said.rule(
          Claim.EXECUTION,
          agrees
              && (stalled
                  || plan.path("progress").asText().equals("abandoned")
                  || !hasFailed(now)
                  || !hasFailed(now - LAG_SECONDS)),
          failuresBefore(now) + " attempts have failed");
    }
  }

  /** Whether the script has stopped by then, at an aborted reshard or a third failed move. */
  private boolean hasFailed(long time) {
    var last = requireNonNull(run).between(0, time).lastEntry();
    return last != null
        && last.getValue().fails()
        && (last.getValue().step().copies() || failuresBefore(time) >= 3);
  }

  private long failuresBefore(long time) {
    return requireNonNull(run).between(0, time).values().stream()
        .filter(ScriptRun.Attempt::fails)
        .count();
  }
}
