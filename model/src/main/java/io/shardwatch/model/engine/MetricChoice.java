package io.shardwatch.model.engine;

import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.Verdict;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the one metric that a shard's alert names, and keeps to it. */
final class MetricChoice {
  /** Another metric takes over once it is this many times as far over its line. */
  private static final double CLEARLY_WORSE = 1.5;

  /** Since when the rule has held in each metric, without a break. */
  record Streaks(Map<Metric, Long> since) {}

  private final Shelf<Streaks> streaks;
  private final long holdSeconds;

  MetricChoice(Shelves shelves, long holdSeconds) {
    this.streaks = shelves.openMirrored("streak", Streaks.class);
    this.holdSeconds = holdSeconds;
  }

  /**
   * Empty if the alert's condition does not hold. A metric takes over a firing alert only once it
   * has held for as long as it would need to fire, so that noise neither renames nor prolongs one.
   *
   * @param holding the metrics in which the rule holds now
   * @param firing null unless the alert is
   */
  Optional<Verdict.Holds> among(
      AlertKind kind,
      String shard,
      Map<Metric, Verdict.Holds> holding,
      @Nullable Finding firing,
      long now) {
    Map<Metric, Long> since = note(keyOf(kind, shard), holding.keySet(), now);
    Metric named = firing == null ? Metric.WRITES : firing.metric();
    Map<Metric, Verdict.Holds> fit = new EnumMap<>(holding);
    fit.keySet()
        .removeIf(metric -> metric != named && now - since.getOrDefault(metric, now) < holdSeconds);
    Comparator<Verdict.Holds> worse =
        Comparator.<Verdict.Holds, Severity>comparing(
                holds ->
                    firing != null && holds.symptom().metric() == named
                        ? Collections.max(List.of(holds.severity(), firing.severity()))
                        : holds.severity())
            .thenComparingDouble(
                holds ->
                    pressureOf(holds) * (holds.symptom().metric() == named ? CLEARLY_WORSE : 1));
    return (fit.isEmpty() && firing == null ? holding : fit).values().stream().max(worse);
  }

  void forget(AlertKind kind, String shard) {
    streaks.delete(keyOf(kind, shard));
  }

  /** After a gap, nothing has held without a break. */
  void interrupt() {
    streaks.keys("").forEach(streaks::delete);
  }

  private Map<Metric, Long> note(String key, Set<Metric> holding, long now) {
    Streaks known = streaks.get(key);
    Map<Metric, Long> before = known == null ? Map.of() : known.since;
    Map<Metric, Long> since = new EnumMap<>(Metric.class);
    holding.forEach(metric -> since.put(metric, before.getOrDefault(metric, now)));
    if (since.isEmpty() && known != null) {
      streaks.delete(key);
    } else if (!since.equals(before)) {
      streaks.put(key, new Streaks(since));
    }
    return since;
  }

  private static double pressureOf(Verdict.Holds holds) {
    Symptom.Reading reading = ((Symptom.OfShard) holds.symptom()).reading();
    return reading.rate() / reading.limit();
  }

  private static String keyOf(AlertKind kind, String shard) {
    return Labels.of(kind) + '/' + shard;
  }
}
