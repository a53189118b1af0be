package io.shardwatch.model.facts.trend;

import java.util.function.IntToDoubleFunction;

/** Pearson's correlation over any run of two series, in constant time from running sums. */
final class RunCorrelation {
  /** Leaves room for rounding. */
  private static final double CLEARLY = 0.999;

  private final double[] sumX;
  private final double[] sumY;
  private final double[] sumXx;
  private final double[] sumYy;
  private final double[] sumXy;

  RunCorrelation(double[] x, double[] y) {
    sumX = runningSum(x.length, i -> x[i]);
    sumY = runningSum(x.length, i -> y[i]);
    sumXx = runningSum(x.length, i -> x[i] * x[i]);
    sumYy = runningSum(x.length, i -> y[i] * y[i]);
    sumXy = runningSum(x.length, i -> x[i] * y[i]);
  }

  /** Zero where either series is constant. */
  double over(int from, int to) {
    double spread = spread(from, to);
    return spread <= 0 ? 0 : covariance(from, to) / Math.sqrt(spread);
  }

  /**
   * Whether the correlation times the root of the run's length is clearly nearer to zero than that.
   * It takes no root, and so is quick.
   */
  boolean isSurelyBelow(double significance, int from, int to) {
    double covariance = covariance(from, to);
    return covariance * covariance * (to - from)
        < CLEARLY * significance * significance * spread(from, to);
  }

  private double covariance(int from, int to) {
    return (to - from) * (sumXy[to] - sumXy[from])
        - (sumX[to] - sumX[from]) * (sumY[to] - sumY[from]);
  }

  private double spread(int from, int to) {
    int n = to - from;
    double x = sumX[to] - sumX[from];
    double y = sumY[to] - sumY[from];
    return (n * (sumXx[to] - sumXx[from]) - x * x) * (n * (sumYy[to] - sumYy[from]) - y * y);
  }

  private static double[] runningSum(int length, IntToDoubleFunction term) {
    var sums = new double[length + 1];
    for (int i = 0; i < length; i++) {
      sums[i + 1] = sums[i] + term.applyAsDouble(i);
    }
    return sums;
  }
}
