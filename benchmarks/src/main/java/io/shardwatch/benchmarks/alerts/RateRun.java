package io.shardwatch.benchmarks.alerts;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the shard rules and the plain rules make of one {@link RateCluster} as it was recorded. */
record RateRun(RateCluster cluster, Heat heat, List<Alert> alerts, List<Outcome.Warning> plain) {
  private static final long DAY = Duration.ofDays(1).toSeconds();

  /** An alert covers a spell if it fires within this time of its start, and lasts to its end. */
  private static final long MAX_DELAY = Duration.ofMinutes(10).toSeconds();

  static RateRun of(RateCluster cluster) {
    var heat = new Heat(cluster);
    return new RateRun(
        cluster,
        heat,
        RateReplay.of(cluster.series(), cluster.settings()).alerts(),
        heat.plainWarnings(cluster.countsFrom()));
  }

  double weeks() {
    return (double) (cluster.end() - cluster.countsFrom()) / (7 * DAY);
  }

  /** Each alert as it first reached {@code warning}. */
  List<Alert> warnings() {
    Set<List<Object>> seen = new HashSet<>();
    List<Alert> first = new ArrayList<>();
    for (Alert alert : alerts) {
      if (alert.finding().severity() != Severity.INFO
          && seen.add(List.of(alert.kind(), alert.subject(), alert.since()))
          && alert.at() >= cluster.countsFrom()) {
        first.add(alert);
      }
    }
    return first;
  }

  /** The shard did not touch its line within twice the time to the end of the forecast's range. */
  List<Alert> falseForecasts() {
    return warnings().stream()
        .filter(alert -> alert.kind() == AlertKind.HOT_SHARD_FORECAST)
        .filter(
            alert -> {
              long latest = requireNonNull(alert.finding().symptom().expectation()).latest();
              return !heat.touches(alert.subject(), alert.at(), 2 * latest - alert.at());
            })
        .toList();
  }

  /** The plain rules give no range, so they get twice the time that predict_linear looks ahead. */
  long falseWarnings(Detector detector) {
    long allowed = 2L * PlainRules.PREDICTED_SLICES * Slices.SECONDS;
    return detector == Detector.SHARDWATCH
        ? falseForecasts().size()
        : plain.stream()
            .filter(warning -> warning.detector() == detector)
            .filter(warning -> !heat.touches(warning.shard(), warning.at(), warning.at() + allowed))
            .count();
  }

  long infoForecasts() {
    return alerts.stream()
        .filter(
            alert ->
                alert.kind() == AlertKind.HOT_SHARD_FORECAST && alert.at() >= cluster.countsFrom())
        .filter(
            alert ->
                alert.change() == Alert.Change.RESOLVED
                    && alert.finding().severity() == Severity.INFO)
        .count();
  }

  /** For one shard, in any 24 hours. */
  long mostFirings(Detector detector) {
    List<Outcome.Warning> all =
        detector == Detector.SHARDWATCH
            ? warnings().stream()
                .map(alert -> new Outcome.Warning(detector, alert.subject(), alert.at()))
                .toList()
            : plain.stream().filter(warning -> warning.detector() == detector).toList();
    return all.stream()
        .mapToLong(
            first ->
                all.stream()
                    .filter(other -> other.shard().equals(first.shard()))
                    .filter(other -> other.at() >= first.at() && other.at() < first.at() + DAY)
                    .count())
        .max()
        .orElse(0);
  }

  List<Heat.Spell> spells() {
    return heat.longSpells().stream()
        .filter(spell -> spell.from() >= cluster.countsFrom())
        .toList();
  }

  long coveredSpells() {
    return spells().stream().filter(this::isCovered).count();
  }

  private boolean isCovered(Heat.Spell spell) {
    List<Alert> changes =
        alerts.stream()
            .filter(
                alert ->
                    alert.kind() == AlertKind.HOT_SHARD && alert.subject().equals(spell.shard()))
            .filter(alert -> alert.at() <= spell.until())
            .toList();
    if (changes.isEmpty()) {
      return false;
    }
    Alert last = changes.get(changes.size() - 1);
    return last.change() != Alert.Change.RESOLVED && last.since() <= spell.from() + MAX_DELAY;
  }
}
