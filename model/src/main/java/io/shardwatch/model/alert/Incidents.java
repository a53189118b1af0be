package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.Finding;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/**
 * The open incidents after a slice, and what the slice did to them.
 *
 * @param open by id, which starts with the time
 * @param changes each with its incident
 */
public record Incidents(Map<String, Incident> open, List<Incident> ended, List<Alert> changes) {
  /** Gives each alert an incident when it fires, which it keeps. */
  public static Incidents group(Map<String, Incident> before, List<Alert> changes) {
    if (changes.isEmpty()) {
      return new Incidents(before, List.of(), changes);
    }
    Map<String, Incident> incidents = new TreeMap<>(before);
    Map<AlertKey, String> ids = idsByAlert(before.values());
    // Resolutions come last, so that an incident which one alert leaves as another joins it goes
    // on.
    for (Alert change :
        changes.stream()
            .sorted(Comparator.comparing(alert -> alert.change() == Alert.Change.RESOLVED))
            .toList()) {
      Incident incident =
          Optional.ofNullable(ids.get(change.key()))
              .map(incidents::get)
              .or(() -> oldest(incidents, change, AlertGrouping::isSameShard))
              .or(() -> oldest(incidents, change, AlertGrouping::isSameCollection))
              .or(() -> oldest(incidents, change, AlertGrouping::isSameLimit))
              .orElseGet(() -> Incident.startedBy(change));
      incidents.put(incident.id(), incident.plus(change));
      ids.put(change.key(), incident.id());
    }
    List<Incident> ended =
        incidents.values().stream().filter(incident -> incident.endedAt() != null).toList();
    ended.forEach(incident -> incidents.remove(incident.id()));
    return new Incidents(incidents, ended, placed(changes, ids));
  }

  /**
   * The firing alerts, each with its incident. A reader on another thread may meet one that has
   * none yet.
   */
  public static List<Alert> place(List<Alert> firing, Collection<Incident> open) {
    return placed(firing, idsByAlert(open));
  }

  private static List<Alert> placed(List<Alert> alerts, Map<AlertKey, String> ids) {
    return alerts.stream()
        .filter(alert -> ids.containsKey(alert.key()))
        .map(alert -> alert.in(requireNonNull(ids.get(alert.key()))))
        .toList();
  }

  private static Optional<Incident> oldest(
      Map<String, Incident> incidents, Alert joining, BiPredicate<Finding, Finding> related) {
    return incidents.values().stream()
        .filter(
            incident ->
                incident.firing().stream()
                    .anyMatch(alert -> related.test(joining.finding(), alert.finding())))
        .findFirst();
  }

  private static Map<AlertKey, String> idsByAlert(Collection<Incident> incidents) {
    Map<AlertKey, String> ids = new HashMap<>();
    incidents.forEach(
        incident -> incident.firing().forEach(alert -> ids.put(alert.key(), incident.id())));
    return ids;
  }
}
