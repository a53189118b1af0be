package io.shardwatch.app.console;

import io.shardwatch.app.query.Health;
import io.shardwatch.model.alert.Incident;
import java.util.Comparator;
import java.util.List;

/**
 * Incidents to choose from.
 *
 * @param open the most pressing first
 * @param past the last to end first
 */
public record IncidentList(List<IncidentRow> open, List<IncidentRow> past) {

  static IncidentList of(List<Incident> incidents, Health health) {
    Times times = Times.of(health);
    return new IncidentList(
        incidents.stream()
            .filter(incident -> incident.endedAt() == null)
            .sorted(Comparator.comparing(incident -> incident.lead().kind()))
            .map(incident -> IncidentRow.of(health.shown(incident), times))
            .sorted(Comparator.comparing(row -> row.badge().tone()))
            .toList(),
        incidents.stream()
            .filter(incident -> incident.endedAt() != null)
            .map(incident -> IncidentRow.of(incident, times))
            .toList());
  }
}
