package io.shardwatch.app.console;

import io.shardwatch.model.Durations;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.plan.Advice;
import java.util.Comparator;
import java.util.List;

/**
 * An incident in a list.
 *
 * @param lead the alert that speaks for it
 * @param others the titles of its other alerts
 * @param plan how far that has got; empty where it has no steps, or the incident is over
 */
public record IncidentRow(
    String id, AlertCard lead, Badge badge, String when, List<String> others, String plan) {

  static IncidentRow of(Incident incident, Times times) {
    Alert lead = incident.lead();
    Long endedAt = incident.endedAt();
    AlertCard card = AlertCard.of(lead, times);
    Advice advice = incident.advice();
    return new IncidentRow(
        incident.id(),
        card,
        incident.firing().stream()
            .map(alert -> alert.finding().severity())
            .max(Comparator.naturalOrder())
            .map(Badge::of)
            .orElse(card.badge()),
        endedAt == null
            ? "since " + times.minute(incident.since())
            : times.minute(incident.since())
                + ", for "
                + Durations.describe(endedAt - incident.since()),
        (endedAt == null ? incident.firing() : incident.alerts())
            .stream()
                .filter(alert -> !alert.key().equals(lead.key()))
                .map(alert -> Words.titleOf(alert.finding()))
                .toList(),
        endedAt != null || advice == null || advice.plan().steps().isEmpty()
            ? ""
            : switch (advice.progress()) {
              case NOT_STARTED -> "Plan ready";
              case UNDER_WAY -> "Plan under way";
              case DONE -> "Plan carried out";
              case STALLED -> "Plan stalled";
              case ABANDONED, ENDED -> "";
            });
  }
}
