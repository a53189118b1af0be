package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.plan.PlanState;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Cause;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Measure;
import io.shardwatch.model.rules.Severity;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Alerts with one cause, from the first firing to the last resolution. Times are epoch seconds.
 *
 * @param severity the highest that any of its alerts has had
 * @param alerts the latest change of each, in the order in which they joined, without its plan
 * @param advice the plan of its {@link #lead}; as stored, the one that this had when it resolved
 * @param omitted how many events were left out of the middle of the timeline
 */
public record Incident(
    String id,
    long since,
    Severity severity,
    List<Alert> alerts,
    @Nullable Advice advice,
    List<Event> timeline,
    int omitted) {
  private static final int FIRST_EVENTS = 20;
  private static final int MAX_EVENTS = 100;
  private static final DateTimeFormatter START =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /**
   * One change of one alert.
   *
   * @param rate the shard's, in the alert's metric, for a shard's alert
   */
  public record Event(
      long at,
      Alert.Change change,
      AlertKind kind,
      String subject,
      Severity severity,
      Cause.@Nullable Kind cause,
      Metric metric,
      @Nullable Double rate,
      @Nullable String plan,
      @Nullable PlanState progress,
      Outcome.@Nullable Reason reason) {
    static Event of(Alert alert) {
      Finding finding = alert.finding();
      Advice advice = alert.advice();
      Measure measure = requireNonNullElse(finding.measure(), Measure.of(finding.symptom()));
      return new Event(
          alert.at(),
          alert.change(),
          alert.kind(),
          alert.subject(),
          finding.severity(),
          finding.causeKind(),
          finding.metric(),
          measure instanceof Measure.Load load ? Double.valueOf(load.reading().rate()) : null,
          advice == null ? null : advice.plan().id(),
          advice == null ? null : advice.progress(),
          alert.outcome() == null ? null : alert.outcome().reason());
    }
  }

  /** Still without alerts. Its id rests on event time alone, so that a replay gives the same. */
  static Incident startedBy(Alert first) {
    String id =
        "%s-%08x"
            .formatted(
                START.format(Instant.ofEpochSecond(first.since())),
                (int) Fingerprints.of("/" + first.key()));
    return new Incident(id, first.since(), Severity.INFO, List.of(), null, List.of(), 0);
  }

  public List<Alert> firing() {
    return alerts.stream().filter(alert -> alert.change() != Alert.Change.RESOLVED).toList();
  }

  /** Those that its alerts name, in order. */
  public Set<String> shards() {
    return alerts.stream()
        .flatMap(alert -> Stream.ofNullable(alert.finding().symptom().shard()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether that id is of an incident which opened in that second. */
  public static boolean openedAt(String id, long second) {
    return id.startsWith(START.format(Instant.ofEpochSecond(second)));
  }

  /** Null while it is open. */
  public @Nullable Long endedAt() {
    return firing().isEmpty()
        ? Long.valueOf(alerts.stream().mapToLong(Alert::at).max().orElse(since))
        : null;
  }

  /**
   * The alert that speaks for it: one that is firing before any that is over, then a hot shard, a
   * forecast or a key in that order, then the latest to end.
   */
  public Alert lead() {
    List<Alert> firing = firing();
    return firing.isEmpty()
        ? Collections.min(
            alerts, Comparator.comparing(Alert::kind).thenComparingLong(alert -> -alert.at()))
        : Collections.min(firing, Comparator.comparing(Alert::kind));
  }

  public Incident withAlerts(List<Alert> others) {
    return new Incident(id, since, severity, others, advice, timeline, omitted);
  }

  /** With a change that has been published. */
  Incident plus(Alert change) {
    List<Event> events = new ArrayList<>(timeline);
    events.add(Event.of(change));
    boolean full = events.size() > MAX_EVENTS;
    if (full) {
      events.remove(FIRST_EVENTS);
    }
    List<Alert> latest = with(change);
    // A plan is large, so only that of the alert that will speak for the incident is stored.
    boolean leads =
        change.outcome() != null
            && latest.stream().allMatch(alert -> alert.kind().compareTo(change.kind()) >= 0);
    return new Incident(
        id,
        since,
        Collections.max(List.of(severity, change.finding().severity())),
        latest,
        leads ? change.advice() : advice,
        List.copyOf(events),
        omitted + (full ? 1 : 0));
  }

  /**
   * With the latest numbers and plan.
   *
   * @param current the alerts that are firing
   */
  public Incident showing(Map<AlertKey, Alert> current) {
    Incident shown = this;
    for (Alert alert : firing()) {
      Alert latest = current.getOrDefault(alert.key(), alert);
      shown = new Incident(id, since, severity, shown.with(latest), null, timeline, omitted);
    }
    Alert lead = shown.lead();
    return new Incident(
        id,
        since,
        severity,
        shown.alerts,
        current.getOrDefault(lead.key(), lead).advice(),
        timeline,
        omitted);
  }

  private List<Alert> with(Alert latest) {
    Map<AlertKey, Alert> byId = new LinkedHashMap<>();
    alerts.forEach(alert -> byId.put(alert.key(), alert));
    byId.put(latest.key(), latest.with(null, latest.outcome()).in(id));
    return List.copyOf(byId.values());
  }
}
