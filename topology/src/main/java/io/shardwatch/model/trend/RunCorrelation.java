package io.shardwatch.model.trend;

import java.util.function.IntToDoubleFunction;

/** Pearson's correlation over any run of two series, in constant time from running sums. */
final class RunCorrelation {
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
    int n = to - from;
    double x = sumX[to] - sumX[from];
    double y = sumY[to] - sumY[from];
    double spread =
        (n * (sumXx[to] - sumXx[from]) - x * x) * (n * (sumYy[to] - sumYy[from]) - y * y);
    return spread <= 0 ? 0 : (n * (sumXy[to] - sumXy[from]) - x * y) / Math.sqrt(spread);
  }

  private static double[] runningSum(int length, IntToDoubleFunction term) {
    var sums = new double[length + 1];
    for (int i = 0; i < length; i++) {
      sums[i + 1] = sums[i] + term.applyAsDouble(i);
    }
    return sums;
  }
}
