package io.shardwatch.model.rules.forecast;

import java.util.ArrayList;
import java.util.List;

/**
 * One curve that a rise may be following: straight, or with a slope that grows exponentially.
 *
 * @param slope per second, at the end of the rise's track
 * @param growth by what share the slope grows in a second
 */
record Bend(double level, double slope, double growth) {
  /** The logarithm of the factor by which a curved rise's slope has grown since its onset. */
  private static final double CURVATURE = 2;

  /** Before the fit is seen, a straight rise is this many times as likely as a curved one. */
  private static final double ODDS_OF_STRAIGHT = 3;

  private static final double MIN_CHANCE = 0.005;

  /** The noise of a series without any, as a share of the rise. */
  private static final double MIN_NOISE = 0.005;

  /** The chances of one rise's curves add up to 1. */
  record Guess(Bend bend, double chance) {}

  private record Fit(Bend bend, double squaredError) {}

  /**
   * Both kinds of curve from every onset, each by how well it fits. Early on, a late straight start
   * and an early curved one fit alike, so no single best fit can be trusted.
   */
  static List<Guess> guessesFor(Rise rise) {
    double[] series = rise.series();
    List<Fit> fits = new ArrayList<>();
    for (int buckets = Rise.MIN_BUCKETS; buckets <= series.length; buckets++) {
      fits.add(fitted(series, buckets, 0, rise.bucketSeconds()));
      fits.add(fitted(series, buckets, CURVATURE, rise.bucketSeconds()));
    }
    fits.removeIf(fit -> fit.bend.slope <= 0);
    double least = fits.stream().mapToDouble(Fit::squaredError).min().orElseThrow();
    // Wander that carries over from one bucket to the next makes each bucket say less.
    double noise =
        Math.max(least / Math.max(1, series.length - 3), Math.pow(MIN_NOISE * rise.height(), 2))
            * (1 + 2 * Wander.carryOver(rise.bucketSeconds()));
    List<Guess> all = new ArrayList<>();
    for (Fit fit : fits) {
      double odds = fit.bend.isCurved() ? 1 : ODDS_OF_STRAIGHT;
      all.add(new Guess(fit.bend, odds * Math.exp((least - fit.squaredError) / noise / 2)));
    }
    return normalised(
        normalised(all).stream().filter(guess -> guess.chance >= MIN_CHANCE).toList());
  }

  boolean isCurved() {
    return growth > 0;
  }

  double after(double seconds) {
    return level + slope * curve(seconds, growth);
  }

  private static List<Guess> normalised(List<Guess> guesses) {
    double sum = guesses.stream().mapToDouble(Guess::chance).sum();
    return guesses.stream().map(guess -> new Guess(guess.bend, guess.chance / sum)).toList();
  }

  /** By least squares, as level and then rising for that many buckets. */
  private static Fit fitted(double[] series, int buckets, double curvature, long bucketSeconds) {
    int n = series.length;
    double sumX = 0;
    double sumXx = 0;
    double sumXy = 0;
    double sumY = 0;
    double sumYy = 0;
    for (int i = 0; i < n; i++) {
      double x = curve(Math.max(0, i - (n - buckets) + 0.5) / buckets, curvature);
      sumX += x;
      sumXx += x * x;
      sumXy += x * series[i];
      sumY += series[i];
      sumYy += series[i] * series[i];
    }
    double covariance = sumXy - sumX * sumY / n;
    double scale = covariance / (sumXx - sumX * sumX / n);
    double seconds = (double) buckets * bucketSeconds;
    return new Fit(
        new Bend(
            (sumY - scale * sumX) / n + scale * curve(1, curvature),
            scale * Math.exp(curvature) / seconds,
            curvature / seconds),
        sumYy - sumY * sumY / n - scale * covariance);
  }

  /** Starts at 0 with a slope of 1. */
  private static double curve(double along, double growth) {
    return growth == 0 ? along : Math.expm1(growth * along) / growth;
  }
}
