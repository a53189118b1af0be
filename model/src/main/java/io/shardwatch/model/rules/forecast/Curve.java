package io.shardwatch.model.rules.forecast;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The course of a rise from the end of its buckets on: straight, or ever steeper.
 *
 * @param slope per second
 * @param growth by what share the slope grows in a second
 * @param seconds how long the rise has lasted
 * @param fit how likely the buckets are on this course, up to a factor that all courses share
 */
record Curve(double slope, double growth, double seconds, double fit) {
  /** Fewer buckets than this could be one spike. */
  private static final int MIN_BUCKETS = 3;

  /** Noise carries over between buckets, so that about this many say as much as one. */
  private static final double BUCKETS_PER_SAMPLE = 3;

  /**
   * The mean over every onset, each by how well it fits. Early on, a late and steep start looks
   * like an early and gentle one, so the best fit alone cannot be trusted.
   *
   * @param curvature the logarithm of the factor by which the slope has grown since the onset
   * @return null if no onset gives a rise
   */
  static @Nullable Curve through(double[] buckets, long bucketSeconds, double curvature) {
    int n = buckets.length;
    double mean = DoubleStream.of(buckets).average().orElseThrow();
    double spread = DoubleStream.of(buckets).map(y -> (y - mean) * (y - mean)).sum();
    List<Curve> onsets = new ArrayList<>();
    for (int length = MIN_BUCKETS; length <= n; length++) {
      double sum = 0;
      double squares = 0;
      double covariance = 0;
      for (int i = 0; i < length; i++) {
        double x = along((i + 0.5) / length, curvature);
        sum += x;
        squares += x * x;
        covariance += x * (buckets[n - length + i] - mean);
      }
      double scale = covariance / (squares - sum * sum / n);
      double unexplained = Math.max(1e-6, 1 - scale * covariance / spread);
      double seconds = (double) length * bucketSeconds;
      if (scale > 0) {
        onsets.add(
            new Curve(
                scale * Math.exp(curvature) / seconds,
                curvature / seconds,
                seconds,
                Math.pow(unexplained, -n / BUCKETS_PER_SAMPLE / 2)));
      }
    }
    return onsets.stream().reduce(Curve::blend).orElse(null);
  }

  /** What it adds in that many seconds. */
  double after(double ahead) {
    return slope * along(ahead, growth);
  }

  Curve times(double pace) {
    return new Curve(slope * pace, growth, seconds, fit);
  }

  private Curve blend(Curve other) {
    double share = other.fit / (fit + other.fit);
    return new Curve(
        slope + share * (other.slope - slope),
        growth + share * (other.growth - growth),
        seconds + share * (other.seconds - seconds),
        fit + other.fit);
  }

  /** Starts at 0 with a slope of 1. */
  private static double along(double x, double growth) {
    return growth == 0 ? x : Math.expm1(growth * x) / growth;
  }
}
