package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.plan.Cure;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Symptom;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How an alert ended. The rates are one shard's, in the alert's metric, and null where there is
 * none.
 *
 * @param shard the alert's own, or else the one that its plan relieves most
 * @param predicted null where the plan promised no change
 */
public record Outcome(
    Reason reason,
    @Nullable String shard,
    @Nullable Double before,
    @Nullable Double predicted,
    @Nullable Double measured) {
  /** Why it ended. */
  public enum Reason {
    FIXED,
    LOAD_FELL,
    MUTED,
    GONE,
    ARRIVED
  }

  /**
   * @param reason unless its subject is gone
   */
  static Outcome of(Alert resolved, Reason reason, @Nullable Plan plan, Situation now) {
    Finding finding = resolved.finding();
    String shard = finding.symptom().shard();
    if (shard == null && plan != null) {
      Effect effect = plan.effect();
      shard =
          effect.before().keySet().stream()
              .max(
                  Comparator.comparingDouble(
                      id ->
                          effect.before().getOrDefault(id, 0.0)
                              - effect.predicted().getOrDefault(id, 0.0)))
              .orElse(null);
    }
    Double before =
        told(resolved) instanceof Symptom.OfShard symptom
            ? Double.valueOf(symptom.reading().rate())
            : null;
    boolean promised =
        plan != null && (!plan.steps().isEmpty() || plan.cure() == Cure.WAIT_FOR_BALANCER);
    return new Outcome(
        isGone(finding, now) ? Reason.GONE : reason,
        shard,
        plan == null || shard == null ? before : plan.before().get(shard),
        plan != null && promised && shard != null ? plan.predicted().get(shard) : null,
        shard == null || now.shape().shard(shard).isEmpty()
            ? null
            : Double.valueOf(now.rates(finding.metric()).on(shard)));
  }

  /**
   * For a shard's alert. Rates cannot tell a cure from a fall in load.
   *
   * @param measured null if the shard is gone
   */
  static Outcome onRates(Alert resolved, boolean arrived, @Nullable Double measured) {
    Reason reason = arrived ? Reason.ARRIVED : Reason.LOAD_FELL;
    return new Outcome(
        measured == null ? Reason.GONE : reason,
        resolved.subject(),
        ((Symptom.OfShard) told(resolved)).reading().rate(),
        null,
        measured);
  }

  private static Symptom told(Alert resolved) {
    return requireNonNull(resolved.finding().lapse()).told();
  }

  private static boolean isGone(Finding finding, Situation now) {
    return now.isDropped(finding.namespace())
        || (finding.symptom() instanceof Symptom.OfShard
            && now.shape().shard(finding.subject()).isEmpty());
  }
}
