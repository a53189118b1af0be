package io.shardwatch.model.rules.forecast;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The least-squares fit of a series that is level, and then rises in a straight line to its end.
 *
 * @param slope per bucket
 * @param buckets how long the rise has lasted
 * @param squaredError summed over the series
 */
record Hinge(double baseline, double slope, int buckets, double squaredError) {

  /** A step must fit better by this many times the variance of one bucket. */
  private static final double STEP_EVIDENCE = 6;

  static Hinge fit(double[] series, int maxBuckets) {
    int n = series.length;
    double sum = Arrays.stream(series).sum();
    double spread = Arrays.stream(series).map(y -> y * y).sum() - sum * sum / n;
    var best = new Hinge(sum / n, 0, 0, spread);
    double tail = 0;
    double sumXy = 0;
    for (int d = 1; d <= Math.min(n, maxBuckets); d++) {
      // Starting one bucket earlier adds 1 to every x; each x is the middle of its bucket.
      sumXy += tail + series[n - d] / 2;
      tail += series[n - d];
      double sumX = d * d / 2.0;
      double varianceX = d * (4.0 * d * d - 1) / 12 - sumX * sumX / n;
      double covariance = sumXy - sumX * sum / n;
      double error = spread - covariance * covariance / varianceX;
      if (varianceX > 0 && error < best.squaredError) {
        double slope = covariance / varianceX;
        best = new Hinge((sum - slope * sumX) / n, slope, d, error);
      }
    }
    return best;
  }

  /**
   * Whether one level followed by another fits clearly better. Wander carries over from one bucket
   * to the next, so the errors are compared without the part that was carried over.
   */
  boolean isReallyAStep(double[] series, double carryOver) {
    int n = series.length;
    double own =
        freshError(series, i -> baseline + slope * Math.max(0, i - (n - buckets) + 0.5), carryOver);
    return IntStream.range(Math.max(1, n - buckets), n - 1)
        .anyMatch(
            step -> {
              double before = Series.mean(series, 0, step);
              double after = Series.mean(series, step + 1, n);
              // The step falls somewhere inside its bucket.
              double during = Math.max(before, Math.min(after, series[step]));
              double error =
                  freshError(
                      series, i -> i < step ? before : i == step ? during : after, carryOver);
              return own - error > STEP_EVIDENCE * error / n;
            });
  }

  private static double freshError(double[] series, IntToDoubleFunction model, double carryOver) {
    return IntStream.range(1, series.length)
        .mapToDouble(
            i ->
                series[i]
                    - model.applyAsDouble(i)
                    - carryOver * (series[i - 1] - model.applyAsDouble(i - 1)))
        .map(error -> error * error)
        .sum();
  }

  double rise() {
    return slope * buckets;
  }

  /** Where the rise has got to. A line through a rise that has levelled off ends too high. */
  double level(double[] series) {
    int tail = Math.max(2, buckets / 5);
    return Math.min(
        baseline + rise(),
        Series.mean(series, series.length - tail, series.length) + slope * tail / 2);
  }

  /**
   * How well the rise kept up from each third of it to the next, at worst, as a share of the fitted
   * slope. A step or a burst has one flat stretch, and so has a trend that has ended.
   */
  double steadiness(double[] series) {
    int n = series.length;
    int[] cuts = {n - buckets, n - buckets + buckets / 3, n - buckets / 3, n};
    return IntStream.range(0, 2)
        .mapToDouble(
            i -> {
              double gain =
                  Series.mean(series, cuts[i + 1], cuts[i + 2])
                      - Series.mean(series, cuts[i], cuts[i + 1]);
              return gain / (slope * (cuts[i + 2] - cuts[i]) / 2);
            })
        .min()
        .orElseThrow();
  }
}
