package io.shardwatch.model.alert;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Slices;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Gives each alert an incident when it fires, which it keeps, and stores those that are over. */
final class IncidentBook {

  /** By id, which starts with the time. */
  private final Shelf<Incident> open;

  /** By the time of their end. */
  private final Shelf<Incident> past;

  IncidentBook(Shelves shelves) {
    open = shelves.openMirrored("incident", Incident.class);
    past = shelves.open("past-incident", Incident.class);
  }

  /** Stores the incidents of any alerts that an earlier release left firing. */
  void adopt(List<Alert> firing) {
    openFor(firing).forEach(open::put);
  }

  /** Returns the changes of one slice, each with its incident. */
  List<Alert> record(List<Alert> changes) {
    if (changes.isEmpty()) {
      return changes;
    }
    Map<String, Incident> incidents = stored();
    Map<String, String> ids = idsByAlert(incidents);
    // An incident that one alert leaves as another joins it goes on.
    for (boolean resolutions : List.of(false, true)) {
      for (Alert change : changes) {
        if (resolutions == (change.change() == Alert.Change.RESOLVED)) {
          add(change, incidents, ids);
        }
      }
    }
    List<Alert> placed =
        changes.stream().map(change -> change.in(requireNonNull(ids.get(change.id(""))))).toList();
    placed.stream()
        .map(Alert::incident)
        .distinct()
        .forEach(id -> store(requireNonNull(incidents.get(id))));
    return placed;
  }

  /** The same alerts, each with its incident. */
  List<Alert> place(List<Alert> firing) {
    Map<String, String> ids = idsByAlert(openFor(firing));
    return firing.stream().map(alert -> alert.in(requireNonNull(ids.get(alert.id(""))))).toList();
  }

  /** The open ones, newest first, and then some past ones, the last to end first. */
  List<Incident> all(List<Alert> firing, int mostPast) {
    Map<String, Alert> current = byId(firing);
    Map<String, Incident> going = openFor(firing);
    // A reader on another thread may meet one on both shelves, as it ends.
    List<Incident> all = new ArrayList<>();
    List<String> keys = past.keys("");
    for (String key : keys.subList(Math.max(0, keys.size() - mostPast), keys.size())) {
      Optional.ofNullable(past.get(key)).ifPresent(all::add);
    }
    all.removeIf(incident -> going.containsKey(incident.id()));
    going.values().forEach(incident -> all.add(incident.showing(current)));
    Collections.reverse(all);
    return all;
  }

  /** Of the open and the past ones, without reading any. */
  Set<String> ids() {
    Set<String> ids = new HashSet<>(open.keys(""));
    past.keys("").forEach(key -> ids.add(idIn(key)));
    return ids;
  }

  Optional<Incident> find(String id, List<Alert> firing) {
    return Optional.ofNullable(openFor(firing).get(id))
        .map(incident -> incident.showing(byId(firing)))
        .or(
            () ->
                past.keys("").stream()
                    .filter(key -> idIn(key).equals(id))
                    .findFirst()
                    .map(past::get));
  }

  private static String idIn(String pastKey) {
    return pastKey.substring(Slices.key(0).length());
  }

  private static Map<String, Alert> byId(List<Alert> alerts) {
    return alerts.stream().collect(Collectors.toMap(alert -> alert.id(""), alert -> alert));
  }

  /** Writes nothing, so a reader sees the incidents that an earlier release's alerts will get. */
  private Map<String, Incident> openFor(List<Alert> firing) {
    Map<String, Incident> incidents = stored();
    Map<String, String> ids = idsByAlert(incidents);
    firing.stream()
        .filter(alert -> !ids.containsKey(alert.id("")))
        .sorted(Comparator.comparingLong(Alert::since).thenComparing(alert -> alert.id("")))
        .toList()
        .forEach(
            alert ->
                add(
                    Alert.bare(Alert.Change.FIRED, alert.since(), alert.since(), alert.finding()),
                    incidents,
                    ids));
    return incidents;
  }

  private static void add(Alert change, Map<String, Incident> incidents, Map<String, String> ids) {
    String known = ids.get(change.id(""));
    Incident incident =
        known != null
            ? requireNonNull(incidents.get(known))
            : oldest(incidents, change, Kinship::isSameShard)
                .or(() -> oldest(incidents, change, Kinship::isSameCollection))
                .orElseGet(() -> Incident.startedBy(change));
    incidents.put(incident.id(), incident.plus(change));
    ids.put(change.id(""), incident.id());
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

  private void store(Incident incident) {
    Long endedAt = incident.endedAt();
    if (endedAt == null) {
      open.put(incident.id(), incident);
      return;
    }
    past.put(Slices.key(endedAt) + incident.id(), incident);
    open.delete(incident.id());
    List<String> keys = past.keys("");
    keys.subList(0, Math.max(0, keys.size() - IncidentLog.MAX_PAST)).forEach(past::delete);
  }

  private Map<String, Incident> stored() {
    Map<String, Incident> incidents = new TreeMap<>();
    open.values("").forEach(incident -> incidents.put(incident.id(), incident));
    return incidents;
  }

  private static Map<String, String> idsByAlert(Map<String, Incident> incidents) {
    Map<String, String> ids = new HashMap<>();
    incidents
        .values()
        .forEach(
            incident -> incident.firing().forEach(alert -> ids.put(alert.id(""), incident.id())));
    return ids;
  }
}
