package io.shardwatch.model.rules.forecast;

import java.util.Arrays;

/**
 * The shape that a series repeats, such as a day's, apart from its level and its trend. Each point
 * of the shape is a median over the turns of the cycle, so one burst or outage leaves no mark.
 */
final class Cycle {
  /** By index modulo the period. */
  private final double[] shape;

  private final double[] residuals;

  private Cycle(double[] shape, double[] residuals) {
    this.shape = shape;
    this.residuals = residuals;
  }

  /**
   * @param minTurns it is flat until the series spans this many periods, and half of one more
   */
  static Cycle of(double[] series, int period, int minTurns) {
    int n = series.length;
    var shape = new double[period];
    if (n <= minTurns * period + period / 2) {
      return new Cycle(shape, series);
    }
    double[] swings = aroundTrend(series, period);
    // The trend of the last half period is a guess, and a rise may have begun in it.
    int settled = n - period / 2;
    var expected = new double[n];
    var turns = new double[n / period + 1];
    for (int slot = 0; slot < period; slot++) {
      int count = 0;
      for (int i = slot; i < settled; i += period) {
        if (!Double.isNaN(swings[i])) {
          turns[count++] = swings[i];
        }
      }
      Arrays.sort(turns, 0, count);
      shape[slot] = count == 0 ? 0 : (turns[count / 2] + turns[(count - 1) / 2]) / 2;
      for (int i = slot; i < n; i += period) {
        // No value helps to explain itself, or the past would look calmer than the present.
        expected[i] =
            i >= settled || count < 2 || Double.isNaN(swings[i])
                ? shape[slot]
                : medianWithout(turns, count, Arrays.binarySearch(turns, 0, count, swings[i]));
      }
    }
    double weight = repeatability(swings, expected, period, settled);
    var residuals = new double[n];
    Arrays.setAll(residuals, i -> series[i] - weight * expected[i]);
    Arrays.setAll(shape, slot -> weight * shape[slot]);
    return new Cycle(shape, residuals);
  }

  /** The series without its shape. */
  double[] residuals() {
    return residuals;
  }

  /** At any place in the series or beyond it, where a whole number is the middle of a bucket. */
  double at(double index) {
    long below = (long) Math.floor(index);
    double first = shape[Math.floorMod(below, shape.length)];
    return first
        + (index - (double) below) * (shape[Math.floorMod(below + 1, shape.length)] - first);
  }

  double peak() {
    return Series.max(shape, 0, shape.length);
  }

  /** Each value less the mean of the period around it, which goes on straight at both ends. */
  private static double[] aroundTrend(double[] series, int period) {
    int n = series.length;
    var means = new double[n - period + 1];
    double sum = 0;
    int known = 0;
    for (int i = 0; i < n; i++) {
      if (!Double.isNaN(series[i])) {
        sum += series[i];
        known++;
      }
      if (i >= period && !Double.isNaN(series[i - period])) {
        sum -= series[i - period];
        known--;
      }
      if (i >= period - 1) {
        means[i - period + 1] = 4 * known >= 3 * period ? sum / known : Double.NaN;
      }
    }
    int last = means.length - 1;
    int span = Math.min(period, last);
    var swings = new double[n];
    for (int i = 0; i < n; i++) {
      int start = i - period / 2;
      int nearest = Math.max(0, Math.min(last, start));
      double slope = start < 0 ? means[span] - means[0] : means[last] - means[last - span];
      swings[i] =
          series[i] - means[nearest] - (start == nearest ? 0 : (start - nearest) * slope / span);
    }
    return swings;
  }

  /** How much of what the other turns predict comes true, from 0 for noise to 1. */
  private static double repeatability(double[] swings, double[] expected, int period, int settled) {
    double together = 0;
    double alone = 0;
    for (int i = 0; i < swings.length; i++) {
      if (!Double.isNaN(swings[i]) && (i >= period || i + period < settled)) {
        together += swings[i] * expected[i];
        alone += expected[i] * expected[i];
      }
    }
    return alone == 0 ? 0 : Math.max(0, Math.min(1, together / alone));
  }

  private static double medianWithout(double[] sorted, int count, int left) {
    int low = (count - 2) / 2;
    int high = (count - 1) / 2;
    return (sorted[low < left ? low : low + 1] + sorted[high < left ? high : high + 1]) / 2;
  }
}
