package io.shardwatch.model.forecast;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How far a pressure usually strays, as a standard deviation on a logarithmic scale. */
final class Wander {
  /** Keeps the noise of a nearly idle shard, large only in relative terms, from counting. */
  private static final double OFFSET = 0.1;

  private static final int BLOCK = 90;
  private static final int MAX_OTHERS_WEIGHT = 30;

  /** With no history, a shard is taken to stray by this much. An hour of history outweighs it. */
  private static final double ASSUMED = 0.1;

  private static final double ASSUMED_FADES_IN_MINUTES = 20;

  /** Wander is taken to forget its past in this time, and to average out over this one. */
  private static final double MEMORY_SECONDS = 180;

  private static final double AVERAGES_OUT_SECONDS = 900;
  private static final double MIN_ASSUMED = 0.005;

  /** How many buckets of a shard's own history weigh as much as the assumption. */
  private static final int ASSUMED_WEIGHT = 4;

  private Wander() {}

  static double scaled(double pressure) {
    return Math.log(Math.max(0, pressure) + OFFSET);
  }

  /**
   * A short history says little, because wander is slow. So it is blended with the other shards'
   * and with the assumption, which both fade as it grows.
   *
   * @param own the shard's pressure before its rise
   * @param others the same for other shards
   */
  static double usual(double[] own, List<double[]> others, double assumed) {
    int ownWeight = Math.max(0, own.length - 1);
    double othersWeight = Math.min(MAX_OTHERS_WEIGHT, ownWeight * others.size() / 2.0);
    double shared = median(others.stream().mapToDouble(Wander::variance));
    return Math.sqrt(
        (ownWeight * variance(own) + othersWeight * shared + ASSUMED_WEIGHT * assumed * assumed)
            / (ownWeight + othersWeight + ASSUMED_WEIGHT));
  }

  /** What to expect of buckets of some length, from the minutes alone. */
  static double assumed(double[] minutes, long bucketSeconds) {
    double doubt = Math.exp(-minutes.length / ASSUMED_FADES_IN_MINUTES);
    double byMinute =
        Math.sqrt(doubt * ASSUMED * ASSUMED + (1 - doubt) * Math.pow(aroundTrend(minutes), 2));
    return Math.max(
        MIN_ASSUMED, byMinute * Math.sqrt(Math.min(1, AVERAGES_OUT_SECONDS / bucketSeconds)));
  }

  /** How much of one bucket's wander is left in the next. */
  static double carryOver(long bucketSeconds) {
    return Math.exp(-bucketSeconds / MEMORY_SECONDS);
  }

  /** The noise of a series around whatever trend it follows. */
  static double aroundTrend(double[] series) {
    double[] logs = Arrays.stream(series).map(Wander::scaled).toArray();
    return Math.sqrt(
        Math.max(0, Hinge.fit(logs, logs.length).squaredError()) / Math.max(1, logs.length - 2));
  }

  /** The median over blocks, so that one past step or morning does not pass for wander. */
  private static double variance(double[] series) {
    int blocks = Math.max(1, series.length / BLOCK);
    return series.length < 2
        ? 0
        : median(
            IntStream.range(0, blocks)
                .mapToDouble(
                    block -> {
                      double[] logs =
                          Arrays.stream(
                                  series,
                                  block * series.length / blocks,
                                  (block + 1) * series.length / blocks)
                              .map(Wander::scaled)
                              .toArray();
                      double mean = Arrays.stream(logs).average().orElseThrow();
                      return Arrays.stream(logs).map(log -> (log - mean) * (log - mean)).sum()
                          / (logs.length - 1);
                    }));
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted.length == 0
        ? 0
        : (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }
}
