package io.shardwatch.model.alert;

import io.shardwatch.model.Labels;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An alert at one moment. Its identity is its cluster, kind and subject.
 *
 * @param at the event time of this moment, in epoch seconds
 * @param since when it fired
 * @param finding once resolved, the last one that was published, with the present numbers as its
 *     lapse
 * @param advice null while its collection waits for a plan
 * @param outcome null unless it has resolved
 * @param incident the id of the incident that it is part of
 */
public record Alert(
    Change change,
    long at,
    long since,
    Finding finding,
    @Nullable Advice advice,
    @Nullable Outcome outcome,
    String incident) {
  public static final Comparator<Alert> MOST_SEVERE_FIRST =
      Comparator.<Alert, Severity>comparing(alert -> alert.finding.severity())
          .reversed()
          .thenComparing(Alert::kind)
          .thenComparing(Alert::subject);

  /** What happened to the alert at this moment. */
  public enum Change {
    FIRED,
    UPDATED,
    RESOLVED
  }

  /** Before it has been given its plan, its outcome and its incident. */
  public static Alert bare(Change change, long at, long since, Finding finding) {
    return new Alert(change, at, since, finding, null, null, "");
  }

  /** Of changes in order: the firings, the rises in severity and the resolutions. */
  public static List<Alert> milestonesOf(List<Alert> changes) {
    Map<AlertKey, Severity> last = new HashMap<>();
    List<Alert> kept = new ArrayList<>();
    for (Alert alert : changes) {
      Severity severity = alert.finding.severity();
      Severity before = last.put(alert.key(), severity);
      if (alert.change != Change.UPDATED || (before != null && severity.compareTo(before) > 0)) {
        kept.add(alert);
      }
    }
    return kept;
  }

  public AlertKind kind() {
    return finding.kind();
  }

  public AlertKey key() {
    return finding.key();
  }

  public String subject() {
    return finding.subject();
  }

  public String id(String cluster) {
    return id(cluster, Labels.of(kind()), subject());
  }

  public static String id(String cluster, String kind, String subject) {
    return cluster + '/' + kind + '/' + subject;
  }

  /** For a reader who knows that time has passed unseen, so that what was ahead may be past. */
  public Alert unconfirmed() {
    return new Alert(change, at, since, finding.unconfirmed(at), advice, outcome, incident);
  }

  public Alert with(@Nullable Advice latest, @Nullable Outcome end) {
    return new Alert(change, at, since, finding, latest, end, incident);
  }

  Alert in(String id) {
    return new Alert(change, at, since, finding, advice, outcome, id);
  }
}
