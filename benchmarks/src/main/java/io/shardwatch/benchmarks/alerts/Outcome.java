package io.shardwatch.benchmarks.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Severity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One run of one scenario. Times are epoch seconds.
 *
 * @param from when the trouble starts, or warnings start to count
 * @param alerts what shardwatch fired, or raised in severity
 * @param hotAt when each shard first crossed its line
 * @param plainWarnings what the plain rules fired
 */
record Outcome(
    Case test,
    int shards,
    long seed,
    long from,
    long end,
    List<Alert> alerts,
    Map<String, Long> hotAt,
    List<Warning> plainWarnings) {

  record Warning(Detector detector, String shard, long at) {}

  /** The shard that crossed its line first. */
  Map.Entry<String, Long> firstHot() {
    return hotAt.entrySet().stream()
        .min(Map.Entry.comparingByValue())
        .orElseThrow(
            () ->
                new IllegalStateException(
                    test.name() + " never gets hot on " + shards + " shards"));
  }

  /** The first alert of a kind since the trouble started; for shard alerts, on the hot shard. */
  Optional<Alert> first(AlertKind kind) {
    return all(kind).findFirst();
  }

  private Stream<Alert> all(AlertKind kind) {
    boolean aboutShard = kind == AlertKind.HOT_SHARD || kind == AlertKind.HOT_SHARD_FORECAST;
    return alerts.stream()
        .filter(
            alert ->
                (kind == AlertKind.HOT_SHARD_FORECAST
                        ? RateRun.isAForecast(alert)
                        : alert.kind() == kind)
                    && alert.at() >= from
                    && (!aboutShard
                        || alert.kind().isOfTheCluster()
                        || alert.subject().equals(firstHot().getKey())));
  }

  /**
   * As a share of the time from the ramp's start to the crossing; 0 without a warning before it.
   */
  double lead(Detector detector) {
    String shard = firstHot().getKey();
    long hot = firstHot().getValue();
    Optional<Long> warned =
        detector == Detector.SHARDWATCH
            ? all(AlertKind.HOT_SHARD_FORECAST)
                .filter(alert -> alert.finding().severity() != Severity.INFO)
                .findFirst()
                .map(Alert::at)
            : plainWarnings.stream()
                .filter(
                    warning ->
                        warning.detector == detector
                            && warning.shard.equals(shard)
                            && warning.at >= from)
                .map(Warning::at)
                .findFirst();
    return warned.map(at -> Math.max(0, (double) (hot - at) / (hot - from))).orElse(0.0);
  }

  /** The first forecast's time to go, as a multiple of the real one; NaN without a forecast. */
  double forecastFactor() {
    return first(AlertKind.HOT_SHARD_FORECAST)
        .map(
            alert ->
                (double) (requireNonNull(alert.finding().symptom().expectation()).at() - alert.at())
                    / (firstHot().getValue() - alert.at()))
        .orElse(Double.NaN);
  }

  boolean crossedInsideRange() {
    long hot = firstHot().getValue();
    return first(AlertKind.HOT_SHARD_FORECAST)
        .map(alert -> alert.finding().symptom().expectation())
        .filter(expected -> hot >= expected.earliest() && hot <= expected.latest())
        .isPresent();
  }

  /** Seconds from the start of the trouble to its alert; infinite without one. */
  double delay() {
    return first(requireNonNullElse(test.expect().alert(), AlertKind.HOT_SHARD))
        .map(alert -> (double) (alert.at() - from))
        .orElse(Double.POSITIVE_INFINITY);
  }

  /**
   * Whether the very first shard alert names a shard that gets hot, the collection and the cause.
   */
  boolean diagnosedRightly() {
    return alerts.stream()
        .filter(alert -> alert.finding().cause() != null && alert.at() >= from)
        .findFirst()
        .map(Alert::finding)
        .filter(
            finding ->
                hotAt.containsKey(finding.symptom().shard())
                    && Objects.equals(finding.namespace(), test.expect().namespace())
                    && finding.causeKind() == test.expect().cause())
        .isPresent();
  }

  /** Alerts of severity warning or above, each counted once. */
  long falseWarnings(Detector detector) {
    return detector == Detector.SHARDWATCH
        ? alerts.stream()
            .filter(alert -> alert.at() >= from && alert.finding().severity() != Severity.INFO)
            .map(alert -> List.of(alert.kind(), alert.subject(), alert.since()))
            .distinct()
            .count()
        : plainWarnings.stream()
            .filter(warning -> warning.detector == detector && warning.at >= from)
            .count();
  }

  double weeks() {
    return (double) (end - from) / Duration.ofDays(7).toSeconds();
  }
}
