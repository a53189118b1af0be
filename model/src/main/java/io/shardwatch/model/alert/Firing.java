package io.shardwatch.model.alert;

import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Lapse;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.recurrence.Recurrence;
import org.jspecify.annotations.Nullable;

/**
 * What a firing alert has said and seen. Times are epoch seconds.
 *
 * @param published as it was last sent
 * @param latest the same with the latest numbers
 * @param told what it says of the past once its rule no longer holds: a hot shard's peak, or else
 *     the last finding that was sent while the rule held
 * @param baseline what its outcome is measured against
 * @param criticalAt when its rule last found it critical
 * @param planRevision that of the advice that was last sent with it
 */
public record Firing(
    long since,
    Dated published,
    Dated latest,
    Dated told,
    Baseline baseline,
    long criticalAt,
    String planRevision) {
  /** A finding at one time. */
  public record Dated(long at, Finding finding) {}

  /**
   * What a cure is measured against.
   *
   * @param at the start of a shard's latest spell; for a key, the last time that its rule held
   * @param symptom at the height of that spell
   * @param elsewhere the blamed collection's load on the other shards, at that height or before its
   *     key changed
   */
  public record Baseline(long at, Symptom symptom, double elsewhere) {}

  static Firing first(Dated fired, Baseline baseline) {
    return new Firing(fired.at, fired, fired, fired, baseline, 0, "");
  }

  public Finding finding() {
    return latest.finding;
  }

  Firing showing(Dated newer) {
    return new Firing(since, published, newer, told, baseline, criticalAt, planRevision);
  }

  Firing publishing(Dated newer) {
    boolean keepsTold = newer.finding.kind() == AlertKind.HOT_SHARD;
    return new Firing(
        since, newer, newer, keepsTold ? told : newer, baseline, criticalAt, planRevision);
  }

  /** For news of its plan, which does not put off the next change of its labels. */
  Firing republishing(long now) {
    return new Firing(
        since,
        new Dated(published.at, finding()),
        new Dated(now, finding()),
        told,
        baseline,
        criticalAt,
        planRevision);
  }

  Firing withPlan(String revision) {
    return new Firing(since, published, latest, told, baseline, criticalAt, revision);
  }

  /** Notes a finding that holds, whether or not it is shown. */
  Firing noting(Dated found, Baseline latestBaseline) {
    boolean peaks =
        found.finding.symptom() instanceof Symptom.HotShard is
            && told.finding.symptom() instanceof Symptom.HotShard was
            && (is.metric() != was.metric() || is.reading().rate() > was.reading().rate());
    return new Firing(
        since,
        published,
        latest,
        peaks ? found : told,
        latestBaseline,
        found.finding.severity() == Severity.CRITICAL ? found.at : criticalAt,
        planRevision);
  }

  /** With the present numbers of a condition that does not hold, or has not lasted. */
  Firing lapsed(Verdict.Not why, @Nullable Measure measure, long now) {
    var lapse =
        new Lapse(
            why, measure, told.finding.symptom(), told.at, finding().kind() == AlertKind.HOT_SHARD);
    return showing(new Dated(now, finding().with(lapse)));
  }

  Firing unconfirmed() {
    return showing(new Dated(latest.at, finding().unconfirmed(latest.at)));
  }

  Firing withPattern(@Nullable Recurrence pattern) {
    return showing(new Dated(latest.at, finding().withPattern(pattern)));
  }

  /** Without its plan and its incident. */
  public Alert toAlert() {
    return Alert.bare(
        latest.at == since ? Alert.Change.FIRED : Alert.Change.UPDATED,
        latest.at,
        since,
        finding());
  }

  /**
   * Under the labels that were last sent, since the last numbers that held are of a window that was
   * already cooling.
   */
  Alert resolved(long now, @Nullable Advice advice, Outcome outcome) {
    return new Alert(
        Alert.Change.RESOLVED,
        now,
        since,
        published.finding.with(finding().lapse()).withPattern(finding().pattern()),
        advice,
        outcome,
        "");
  }
}
