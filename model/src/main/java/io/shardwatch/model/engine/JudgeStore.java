package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.alert.SpellHistory;
import io.shardwatch.model.alert.TrackedAlert;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.plan.TrackedPlan;
import io.shardwatch.model.rules.recurrence.Recurrence;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the judge's clock, its state and the past incidents on shelves. */
public final class JudgeStore {
  public static final int MAX_PAST_INCIDENTS = 200;

  /**
   * @param start the first slice judged, or the first after the last gap
   * @param next the first slice not yet judged
   */
  record Clock(long start, long next) {}

  private static final String CLOCK = "clock";

  private final Shelf<Clock> clocks;
  private final Shelf<TrackedAlert> alerts;
  private final Shelf<SpellHistory> spells;
  private final Shelf<TrackedPlan> plans;
  private final Shelf<Incident> open;

  /** By the time of their end, and then their id. */
  private final Shelf<Incident> past;

  public JudgeStore(Shelves shelves) {
    clocks = shelves.openMirrored(CLOCK, Clock.class);
    alerts = shelves.openMirrored("tracked-alert", TrackedAlert.class);
    spells = shelves.openMirrored("past-spells", SpellHistory.class);
    plans = shelves.openMirrored("plan", TrackedPlan.class);
    open = shelves.openMirrored("incident", Incident.class);
    past = shelves.open("past-incident", Incident.class);
  }

  /** The end of the last slice judged, or 0 before the first. */
  public long time() {
    return clock().next;
  }

  Clock clock() {
    return requireNonNullElse(clocks.get(CLOCK), new Clock(0, 0));
  }

  void setClock(long start, long next) {
    clocks.put(CLOCK, new Clock(start, next));
  }

  public JudgeState state() {
    return new JudgeState(
        new AlertSet(alerts.toMap(), spells.toMap()), new PlanSet(plans.toMap()), open.toMap());
  }

  public void save(JudgeState state, List<Incident> ended) {
    for (Incident incident : ended) {
      past.put(Slices.key(requireNonNull(incident.endedAt())) + incident.id(), incident);
      List<String> keys = past.keys("");
      keys.subList(0, Math.max(0, keys.size() - MAX_PAST_INCIDENTS)).forEach(past::delete);
    }
    open.setTo(state.incidents());
    plans.setTo(state.plans().byNamespace());
    spells.setTo(state.alerts().spells());
    alerts.setTo(state.alerts().tracked());
  }

  @Nullable Recurrence patternOf(String shard) {
    SpellHistory history = spells.get(shard);
    return history == null ? null : history.pattern();
  }

  /** The last to end first. */
  List<Incident> pastIncidents(int most) {
    return past.keys("").stream()
        .sorted(Comparator.reverseOrder())
        .limit(most)
        .flatMap(key -> Stream.ofNullable(past.get(key)))
        .toList();
  }

  Optional<Incident> pastIncident(String id) {
    return past.keys("").stream().filter(key -> idIn(key).equals(id)).findFirst().map(past::get);
  }

  /** Of the open and the past ones, without reading any. */
  Set<String> incidentIds() {
    return Stream.concat(open.keys("").stream(), past.keys("").stream().map(JudgeStore::idIn))
        .collect(Collectors.toSet());
  }

  private static String idIn(String pastKey) {
    return pastKey.substring(Slices.key(0).length());
  }
}
