package io.shardwatch.benchmarks.alerts;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * A ramp on one shard of a calm {@link RateCluster}.
 *
 * @param leads the share of the time from its start to its first ten hot minutes that was left at
 *     the first warning
 */
record RampRun(RateCluster cluster, Duration time, Map<Detector, Double> leads) {
  static final List<Duration> TIMES =
      List.of(Duration.ofHours(1), Duration.ofHours(6), Duration.ofHours(48));

  /** More history than this only makes a run slower. */
  private static final long MAX_HISTORY = Duration.ofDays(15).toSeconds();

  /** In its own times, how long a ramp is followed. */
  private static final int MAX_LENGTH = 3;

  double lead(Detector detector) {
    return Math.max(0, leads.getOrDefault(detector, 0.0));
  }

  /** At a random time and on a random shard. Empty if the data ends before the shard is hot. */
  static Optional<RampRun> of(RateCluster calm, Duration time, long seed) {
    var random =
        new SplittableRandom(Fingerprints.combine(Fingerprints.of(calm.name() + time), seed));
    long from = random.nextLong(calm.countsFrom(), calm.end() - time.toSeconds()) / 60 * 60;
    int index = random.nextInt(calm.series().shards().size());
    String shard = calm.series().shards().get(index);
    RateCluster ramp =
        calm.between(from - MAX_HISTORY, from + MAX_LENGTH * time.toSeconds())
            .withRamp(index, from, time);
    var heat = new Heat(ramp.between(from - Duration.ofHours(1).toSeconds(), Long.MAX_VALUE));
    return heat.longSpells().stream()
        .filter(spell -> spell.shard().equals(shard) && spell.from() > from)
        .findFirst()
        .map(spell -> new RampRun(calm, time, leads(ramp, heat, from, spell)));
  }

  private static Map<Detector, Double> leads(
      RateCluster ramp, Heat heat, long from, Heat.Spell hot) {
    List<Outcome.Warning> warnings = new ArrayList<>(heat.plainWarnings(from));
    RateReplay.of(ramp.between(0, hot.from()).series(), ramp.settings()).alerts().stream()
        .filter(
            alert ->
                alert.kind() == AlertKind.HOT_SHARD_FORECAST
                    && alert.change() != Alert.Change.RESOLVED)
        .filter(alert -> alert.finding().severity() != Severity.INFO && alert.at() >= from)
        .forEach(
            alert ->
                warnings.add(
                    new Outcome.Warning(Detector.SHARDWATCH, alert.subject(), alert.at())));
    Map<Detector, Double> leads = new EnumMap<>(Detector.class);

    warnings.stream()
        .filter(warning -> warning.shard().equals(hot.shard()))
        .forEach(
            warning ->
                leads.merge(
                    warning.detector(),
                    (double) (hot.from() - warning.at()) / (hot.from() - from),
                    Math::max));
    return leads;
  }
}
