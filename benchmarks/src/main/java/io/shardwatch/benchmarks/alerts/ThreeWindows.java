package io.shardwatch.benchmarks.alerts;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The best rule found that PromQL can express: three windows of a shard's pressure, each against
 * its own high of the last week. Its constants were tuned on the Huawei series.
 */
final class ThreeWindows {
  private static final int WEEK = 7 * RateCluster.DAY;

  /** So high that nothing fires before there is a past. */
  private static final double NO_PAST = 9;

  private ThreeWindows() {}

  /** For each minute, from the past alone. It warns above a threshold that the caller picks. */
  static double[] scores(Heat heat) {
    return heat.pressures().stream()
        .map(ThreeWindows::scores)
        .reduce(
            (a, b) -> IntStream.range(0, a.length).mapToDouble(i -> Math.max(a[i], b[i])).toArray())
        .orElseThrow();
  }

  private static double[] scores(double[] pressure) {
    double[] fast = negated(highest(negated(pressure), 15));
    double[] middle = mean(pressure, 30);
    double[] slow = mean(pressure, 180);
    double[] fastHigh = pastHigh(fast, 360);
    double[] middleHigh = pastHigh(middle, RateCluster.DAY);
    double[] slowHigh = pastHigh(slow, RateCluster.DAY);
    var scores = new double[pressure.length];
    for (int i = 0; i < scores.length; i++) {
      double roomUsed = (middle[i] - middleHigh[i]) / Math.max(1 - middleHigh[i], 0.05);
      scores[i] =
          Math.max(
              (roomUsed - 0.295) / 0.327,
              Math.max(
                  (slow[i] - slowHigh[i] - 0.072) / 0.075,
                  (fast[i] - fastHigh[i] - 0.095) / 0.096));
    }
    return scores;
  }

  private static double[] pastHigh(double[] values, int offset) {
    double[] high = highest(values, WEEK);
    return IntStream.range(0, high.length)
        .mapToDouble(i -> i < offset ? NO_PAST : high[i - offset])
        .toArray();
  }

  private static double[] negated(double[] values) {
    return DoubleStream.of(values).map(value -> -value).toArray();
  }

  private static double[] mean(double[] values, int window) {
    var means = new double[values.length];
    double sum = 0;
    for (int i = 0; i < values.length; i++) {
      sum += values[i] - (i < window ? 0 : values[i - window]);
      means[i] = sum / Math.min(i + 1, window);
    }
    return means;
  }

  private static double[] highest(double[] values, int window) {
    var highest = new double[values.length];
    Deque<Integer> falling = new ArrayDeque<>();
    for (int i = 0; i < values.length; i++) {
      while (!falling.isEmpty() && values[falling.getLast()] <= values[i]) {
        falling.removeLast();
      }
      falling.addLast(i);
      if (falling.getFirst() <= i - window) {
        falling.removeFirst();
      }
      highest[i] = values[falling.getFirst()];
    }
    return highest;
  }
}
