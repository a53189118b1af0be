package io.shardwatch.model.incident;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.diagnosis.Finding;
import io.shardwatch.model.plan.Backdrop;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes the verdicts of a slice, and gives the alerts to publish, each with its plan or outcome.
 */
public final class Incidents {
  /**
   * @param why null unless the alert has resolved
   */
  private record Turn(Alert alert, Verdict.@Nullable Not why) {}

  private final RuleSettings settings;
  private final AlertBook alerts;
  private final PlanBook plans;
  private final List<Turn> turns = new ArrayList<>();

  public Incidents(Shelves shelves, RuleSettings settings) {
    this.settings = settings;
    alerts = new AlertBook(shelves, settings.debounce());
    plans = new PlanBook(shelves, settings);
  }

  public Strictness strictnessFor(AlertKind kind, String subject) {
    return alerts.strictnessFor(kind, subject);
  }

  public void holds(Finding found, long now) {
    Finding before = alerts.findingOf(found.kind(), found.subject());
    // While a plan is carried out, the windows mix writes from before and after, and mislead.
    Finding finding =
        before != null && plans.isStarted(before.namespace())
            ? new Finding(found.severity(), found.symptom(), before.cause())
            : found;
    if (settings.mutes(finding.kind(), finding.namespace(), now)) {
      lapses(
          finding.kind(),
          finding.subject(),
          Verdict.Not.MUTED,
          was -> Measure.of(found.symptom()),
          now);
    } else {
      alerts.holds(finding, now).ifPresent(alert -> turns.add(new Turn(alert, null)));
    }
  }

  /**
   * @param measure gives the present numbers for the symptom of a firing alert, or null
   */
  public void lapses(
      AlertKind kind,
      String subject,
      Verdict.Not why,
      Function<Symptom, @Nullable Measure> measure,
      long now) {
    Finding firing = alerts.findingOf(kind, subject);
    Measure present =
        firing == null || why == Verdict.Not.UNKNOWN ? null : measure.apply(firing.symptom());
    alerts
        .lapses(kind, subject, why, present, now)
        .ifPresent(alert -> turns.add(new Turn(alert, why)));
  }

  /** Ends the slice: plans for all that is firing, and returns what has changed. */
  public List<Alert> close(Situation situation) {
    List<Alert> changes = new ArrayList<>();
    // Outcomes come first, since a plan goes with its collection's last alert.
    turns.forEach(
        turn ->
            changes.add(turn.why == null ? turn.alert : ended(turn.alert, turn.why, situation)));
    turns.clear();
    alerts.expire(situation.now());
    List<Alert> firing = alerts.firing();
    if (firing.isEmpty() && plans.isEmpty()) {
      return changes;
    }
    Set<String> advised = plans.update(firing.stream().map(Alert::finding).toList(), situation);
    Set<String> told = changes.stream().map(alert -> alert.id("")).collect(Collectors.toSet());
    for (Alert alert : firing) {
      if (advised.contains(alert.finding().namespace()) && !told.contains(alert.id(""))) {
        changes.add(alerts.republish(alert, situation.now()));
      }
    }
    changes.replaceAll(alert -> alert.outcome() == null ? advised(alert) : alert);
    return changes;
  }

  /**
   * Ends a slice of which only the shards' rates are known, so that nothing can be planned.
   *
   * @param rates by shard, of all that exist
   */
  public List<Alert> closeOnRates(Map<String, Double> rates) {
    List<Alert> changes = new ArrayList<>();
    for (Turn turn : turns) {
      Alert alert = turn.alert;
      changes.add(
          turn.why == null
              ? alert
              : alert.with(
                  null, Outcome.onRates(alert, hasArrived(alert), rates.get(alert.subject()))));
    }
    turns.clear();
    return changes;
  }

  /** Most severe first. */
  public List<Alert> firing() {
    return alerts.firing().stream().map(this::advised).toList();
  }

  public boolean isFiring(AlertKind kind, String subject) {
    return alerts.findingOf(kind, subject) != null;
  }

  /** The subjects that are firing or about to, and so need a verdict even without writes. */
  public List<String> subjects(AlertKind kind) {
    return alerts.subjects(kind);
  }

  public List<Finding> findingsOf(String namespace) {
    return findings().stream().filter(finding -> finding.namespace().equals(namespace)).toList();
  }

  public @Nullable Advice adviceFor(String namespace) {
    return plans.adviceFor(namespace);
  }

  public Backdrop backdropOf(String namespace, Situation situation) {
    return plans.backdrops(findings(), situation).of(namespace);
  }

  /** After a gap, no condition has held or been clear without a break. */
  public void interrupt() {
    alerts.interrupt();
  }

  public boolean isEmpty() {
    return alerts.isEmpty() && plans.isEmpty();
  }

  private Alert advised(Alert alert) {
    return alert.with(plans.adviceFor(alert.finding().namespace()), null);
  }

  private Alert ended(Alert resolved, Verdict.Not why, Situation situation) {
    Advice advice = plans.adviceFor(resolved.finding().namespace());
    Plan plan = advice == null ? null : advice.plan();
    Outcome.Reason known = null;
    if (why == Verdict.Not.MUTED) {
      known = Outcome.Reason.MUTED;
    } else if (hasArrived(resolved)) {
      known = Outcome.Reason.ARRIVED;
    } else if (resolved.finding().cause() != null
        && plan != null
        && plan.effect().others().stream().anyMatch(plans::isStarted)) {
      // A shard is also cooled by the other plans that its own counts on.
      known = Outcome.Reason.FIXED;
    }
    return resolved.with(advice, Outcome.of(resolved, known, plan, situation));
  }

  private boolean hasArrived(Alert resolved) {
    return resolved.kind() == AlertKind.HOT_SHARD_FORECAST
        && isFiring(AlertKind.HOT_SHARD, resolved.subject());
  }

  private List<Finding> findings() {
    return alerts.firing().stream().map(Alert::finding).toList();
  }
}
