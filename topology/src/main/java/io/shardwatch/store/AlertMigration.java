package io.shardwatch.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertSet;
import io.shardwatch.model.alert.AlertState;
import io.shardwatch.model.alert.Firing;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.alert.Incidents;
import io.shardwatch.model.alert.TrackedAlert;
import io.shardwatch.model.engine.JudgeState;
import io.shardwatch.model.engine.JudgeStore;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.plan.Problems;
import io.shardwatch.model.plan.TrackedPlan;
import io.shardwatch.model.rules.AlertKey;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Lapse;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.rules.recurrence.Spell;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Up to 0.3.0, an alert's state lay on four shelves. This joins them, once, as the judge opens. */
public final class AlertMigration {
  /** A finding at one time. */
  public record Stated(long at, long since, Finding finding) {}

  /**
   * @param turningSince when the verdict began to disagree with the alert's state
   */
  public record Entry(
      @Nullable Long turningSince, @Nullable Stated published, @Nullable Stated current) {}

  private final Shelf<Entry> entries;
  private final Shelf<JsonNode> spells;
  private final Shelf<JsonNode> said;
  private final Shelf<JsonNode> streaks;
  private final Shelves shelves;

  public AlertMigration(Shelves shelves) {
    this.shelves = shelves;
    entries = shelves.open("alert", Entry.class);
    spells = shelves.open("spell", JsonNode.class);
    said = shelves.open("said", JsonNode.class);
    streaks = shelves.open("streak", JsonNode.class);
  }

  public boolean isDue() {
    return !entries.keys("", 1).isEmpty();
  }

  public void run(Debounce debounce) {
    if (isDue()) {
      var store = new JudgeStore(shelves.unmirrored());
      JudgeState before = store.state();
      Map<String, TrackedAlert> tracked = new TreeMap<>();
      entries
          .toMap()
          .forEach((key, entry) -> tracked.put(key, tracked(key, entry, store.time(), debounce)));
      var alerts = new AlertSet(tracked, before.alerts().spells());
      Map<String, TrackedPlan> plans = new TreeMap<>(before.plans().byNamespace());
      plans.replaceAll(
          (namespace, known) ->
              known.with(
                  known.plan(),
                  alerts.findings().stream()
                      .filter(
                          finding ->
                              finding.namespace().equals(namespace)
                                  && finding.metric() == known.plan().metric())
                      .map(Problems::demandOf)
                      .collect(Collectors.toSet())));
      store.save(
          new JudgeState(alerts, new PlanSet(plans), withIncidents(alerts, before.incidents())),
          List.of());
    }
    Stream.of(entries, spells, said, streaks, shelves.open("heartbeats", Long.class))
        .forEach(shelf -> shelf.setTo(Map.of()));
  }

  /** Release 0.2.0 had none. */
  private static Map<String, Incident> withIncidents(AlertSet alerts, Map<String, Incident> open) {
    List<Alert> firing = alerts.firing(PlanSet.NONE);
    Set<AlertKey> placed =
        Incidents.place(firing, open.values()).stream().map(Alert::key).collect(Collectors.toSet());
    return Incidents.group(
            open,
            firing.stream()
                .filter(alert -> !placed.contains(alert.key()))
                .sorted(
                    Comparator.comparingLong(Alert::since)
                        .thenComparing(alert -> alert.key().toString()))
                .map(
                    alert ->
                        Alert.bare(
                            Alert.Change.FIRED, alert.since(), alert.since(), alert.finding()))
                .toList())
        .open();
  }

  private TrackedAlert tracked(String name, Entry entry, long now, Debounce debounce) {
    String[] parts = name.split("/", 2);
    var key = new AlertKey(AlertKind.valueOf(parts[0].toUpperCase(Locale.ROOT)), parts[1]);
    boolean ofHeat = key.kind() == AlertKind.HOT_SHARD;
    JsonNode open = ofHeat ? recordOn(spells, key.subject()) : MissingNode.getInstance();
    Spell spell =
        open.has("spell")
            ? StoredFormats.MAPPER.convertValue(open.path("spell"), Spell.class)
            : null;
    Map<Metric, Long> heldSince = new EnumMap<>(Metric.class);
    recordOn(streaks, name)
        .path("since")
        .forEachEntry((metric, since) -> heldSince.put(Metric.valueOf(metric), since.asLong()));
    long seconds = now - requireNonNullElse(entry.turningSince, now);
    if (entry.published == null || entry.current == null) {
      return new TrackedAlert(key, AlertState.PENDING, seconds, now, heldSince, null, spell);
    }
    Lapse lapse = entry.current.finding.lapse();
    JsonNode notes = recordOn(said, key.subject());
    AlertState state = AlertState.FIRING;
    if (lapse != null
        && (ofHeat ? !open.path("counts").asBoolean() : seconds >= debounce.clearSeconds())) {
      state = AlertState.RESTING;
      seconds = ofHeat ? notes.path("coolSeconds").asLong() : seconds;
    } else if (lapse != null) {
      state = lapse.why() == Verdict.Not.UNKNOWN ? AlertState.UNCONFIRMED : AlertState.CLEARING;
    }
    return new TrackedAlert(
        key,
        state,
        seconds,
        now,
        heldSince,
        firing(entry.published, entry.current, notes.path("criticalAt").asLong()),
        state == AlertState.RESTING ? null : spell);
  }

  private static Firing firing(Stated published, Stated current, long criticalAt) {
    Lapse lapse = current.finding.lapse();
    var told =
        lapse == null
            ? new Firing.Dated(current.at, current.finding)
            : new Firing.Dated(
                lapse.toldAt(),
                new Finding(current.finding.severity(), lapse.told(), current.finding.cause()));
    // What other shards took then was not kept, so no rise in it can count as a cure.
    var baseline = new Firing.Baseline(published.since, told.finding().symptom(), Double.MAX_VALUE);
    return new Firing(
        published.since,
        new Firing.Dated(published.at, published.finding),
        new Firing.Dated(current.at, current.finding),
        told,
        baseline,
        criticalAt,
        "");
  }

  private static JsonNode recordOn(Shelf<JsonNode> shelf, String key) {
    return requireNonNullElse(shelf.get(key), MissingNode.getInstance());
  }
}
