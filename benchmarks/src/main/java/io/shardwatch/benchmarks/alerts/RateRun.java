package io.shardwatch.benchmarks.alerts;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.simulation.Scenario;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One shard of a {@link RateCluster}: what really happened, and what shardwatch said.
 *
 * @param alerts the changes of the shard's alerts and of the whole cluster's, in order
 * @param first whether it is the first shard, on which the cluster's false warnings are counted
 * @param judged the minutes in which warnings count
 */
record RateRun(RateCluster cluster, Heat heat, List<Alert> alerts, BitSet judged, boolean first) {
  /** A spell is foreseen by a warning at least this many minutes before it. */
  private static final int IN_TIME = 15;

  static List<RateRun> of(RateCluster cluster, boolean withTenants, int fromMinute) {
    List<Alert> alerts = cluster.replay(withTenants, fromMinute);
    return IntStream.range(0, cluster.shards())
        .mapToObj(
            shard -> {
              var heat = new Heat(cluster, shard);
              String name = Scenario.shardName(shard);
              return new RateRun(
                  cluster,
                  heat,
                  alerts.stream()
                      .filter(
                          alert ->
                              alert.subject().equals(name)
                                  || alert.kind() == AlertKind.CLUSTER_CAPACITY)
                      .toList(),
                  heat.judged(),
                  shard == 0);
            })
        .toList();
  }

  /** The minutes in which a forecast stood at {@code warning}. */
  BitSet warned() {
    return warnedBy(AlertKind.HOT_SHARD_FORECAST, AlertKind.CLUSTER_CAPACITY);
  }

  long falseWarnings() {
    return falseWarnings(first ? warned() : warnedBy(AlertKind.HOT_SHARD_FORECAST));
  }

  private BitSet warnedBy(AlertKind... kinds) {
    var warned = new BitSet();
    for (AlertKind kind : kinds) {
      var own = new BitSet();
      changesOf(kind)
          .forEach(
              alert ->
                  own.set(
                      minuteOf(alert.at()),
                      cluster.minutes(),
                      isAWarning(alert) && isAForecast(alert)));
      warned.or(own);
    }
    return warned;
  }

  /** A cluster that is full already is heat, and no news of the future. */
  static boolean isAForecast(Alert alert) {
    return alert.kind() == AlertKind.HOT_SHARD_FORECAST
        || (alert.finding().symptom() instanceof Symptom.Filling filling
            && filling.headroom().basis() != Headroom.Basis.FULL);
  }

  /** Its share of the cluster-weeks that are scored. */
  double weeks() {
    return judged.get(0, heat.scoredUntil()).cardinality()
        / (7.0 * RateCluster.DAY * cluster.shards());
  }

  /** Those that no spell follows. A shard's warnings count once in each horizon. */
  long falseWarnings(BitSet warned) {
    var counted = (BitSet) warned.clone();
    counted.and(judged);
    return IntStream.iterate(
            counted.nextSetBit(0), at -> at >= 0, at -> counted.nextSetBit(at + Heat.HORIZON))
        .filter(at -> at < heat.scoredUntil() && !heat.hasSpell(at + 1, at + Heat.HORIZON))
        .count();
  }

  long foreseenSpells(BitSet warned) {
    var counted = (BitSet) warned.clone();
    counted.and(judged);
    return heat.freshSpells()
        .filter(at -> !counted.get(at - Heat.HORIZON, at - IN_TIME).isEmpty())
        .count();
  }

  /**
   * Warnings after which the shard did not touch its line within twice the time to the end of their
   * range.
   */
  List<Alert> unfulfilledForecasts() {
    return firstWarnings().stream()
        .filter(alert -> isAForecast(alert) && (first || !alert.kind().isOfTheCluster()))
        .filter(
            alert -> {
              long latest = requireNonNull(alert.finding().symptom().expectation()).latest();
              return !heat.touchesTheLine(minuteOf(alert.at()), minuteOf(2 * latest - alert.at()));
            })
        .toList();
  }

  long infoForecasts() {
    return alerts.stream()
        .filter(RateRun::isAForecast)
        .filter(
            alert -> alert.change() == Alert.Change.RESOLVED && judged.get(minuteOf(alert.at())))
        .filter(alert -> alert.finding().severity() == Severity.INFO)
        .count();
  }

  /** In any 24 hours. */
  long mostFirings() {
    List<Alert> all = firstWarnings();
    return all.stream()
        .mapToLong(
            one ->
                all.stream()
                    .filter(other -> other.at() >= one.at() && other.at() < one.at() + 86_400)
                    .count())
        .max()
        .orElse(0);
  }

  /**
   * Those for which {@code hot_shard} fires within a spell's length of their start, and until their
   * end.
   */
  long coveredSpells() {
    return heat.spellStarts()
        .filter(
            spell ->
                changesOf(AlertKind.HOT_SHARD)
                    .filter(alert -> minuteOf(alert.at()) < heat.endOf(spell))
                    .reduce((earlier, later) -> later)
                    .filter(last -> isAWarning(last) && minuteOf(last.since()) < spell + Heat.SPELL)
                    .isPresent())
        .count();
  }

  /**
   * The first forecast's time to go since a minute, as a multiple of the time to the data's end.
   */
  double firstForecastFactor(int from) {
    return alerts.stream()
        .filter(RateRun::isAForecast)
        .filter(alert -> alert.change() != Alert.Change.RESOLVED && minuteOf(alert.at()) >= from)
        .findFirst()
        .map(
            alert ->
                (requireNonNull(alert.finding().symptom().expectation()).at() - alert.at())
                    / 60.0
                    / (cluster.minutes() - minuteOf(alert.at())))
        .orElse(Double.NaN);
  }

  /** Each alert as it first reached {@code warning}, after the first two days. */
  private List<Alert> firstWarnings() {
    Set<List<Object>> seen = new HashSet<>();
    return alerts.stream()
        .filter(alert -> isAWarning(alert) && seen.add(List.of(alert.kind(), alert.since())))
        .filter(alert -> minuteOf(alert.at()) >= Heat.HORIZON)
        .toList();
  }

  private Stream<Alert> changesOf(AlertKind kind) {
    return alerts.stream().filter(alert -> alert.kind() == kind);
  }

  private static boolean isAWarning(Alert alert) {
    return alert.change() != Alert.Change.RESOLVED && alert.finding().severity() != Severity.INFO;
  }

  private static int minuteOf(long second) {
    return RateCluster.minuteOf(second);
  }
}
