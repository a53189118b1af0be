package io.shardwatch.model.rules.forecast;

import java.util.Optional;

/**
 * A rise at the end of a track.
 *
 * @param ofPeaks whether the track is of {@link DailyPeaks}
 * @param series the buckets that were fitted
 * @param level where the rise has got to
 * @param scatter the {@link Wander} of those buckets around their trend
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed.
record Rise(
    Track track,
    boolean ofPeaks,
    double[] series,
    Hinge fit,
    double level,
    double steadiness,
    double scatter) {
  static final int MIN_BUCKETS = 4;

  /** As a share of the line. */
  static final double MIN_HEIGHT = 0.03;

  private static final int MAX_BUCKETS = 22;
  private static final int FITTED_BUCKETS = 32;

  /** The track must have no holes. */
  static Optional<Rise> in(Track track, boolean ofPeaks) {
    if (track.size() <= MIN_BUCKETS) {
      return Optional.empty();
    }
    double[] series = track.latest(FITTED_BUCKETS);
    Hinge fit = Hinge.fit(series, MAX_BUCKETS);
    if (fit.buckets() < MIN_BUCKETS || fit.slope() <= 0) {
      return Optional.empty();
    }
    double level = fit.level(series);
    return level - fit.baseline() < MIN_HEIGHT
            || series[series.length - 1] < fit.baseline() + fit.rise() / 2
        ? Optional.empty()
        : Optional.of(
            new Rise(
                track,
                ofPeaks,
                series,
                fit,
                level,
                fit.steadiness(series),
                Wander.aroundTrend(series)));
  }

  long bucketSeconds() {
    return track.bucketSeconds();
  }

  long seconds() {
    return fit.buckets() * bucketSeconds();
  }

  long onset() {
    return track.end() - seconds();
  }

  double height() {
    return level - fit.baseline();
  }

  double perSecond() {
    return fit.slope() / bucketSeconds();
  }

  /** From the quarter before last to the last, as a share of the fitted slope. */
  double latestPace() {
    int n = series.length;
    int quarter = Math.max(1, fit.buckets() / 4);
    double gain =
        Series.mean(series, n - quarter, n) - Series.mean(series, n - 2 * quarter, n - quarter);
    return gain / (fit.slope() * quarter);
  }
}
