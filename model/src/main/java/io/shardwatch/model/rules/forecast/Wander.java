package io.shardwatch.model.rules.forecast;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How far a pressure usually strays, as a standard deviation on a logarithmic scale. */
final class Wander {
  /** Keeps the noise of a nearly idle shard, large only in relative terms, from counting. */
  private static final double OFFSET = 0.1;

  private static final int BLOCK = 90;
  private static final int HALF_AN_HOUR = 30;

  /** A trend through half an hour takes some of the wander with it. */
  private static final double SHORT_BLOCKS_HIDE = 1.15;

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

  /** Real load differs from one day to the next by about this much, without going anywhere. */
  private static final double DAILY_DRIFT = 0.07;

  /** How many days of a shard's own history weigh as much as that. */
  private static final int DAILY_DRIFT_WEIGHT = 4;

  /**
   * This many drifts always fit under the line, or a shard that starts near it could never warn.
   */
  private static final int DRIFTS_TO_THE_LINE = 10;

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

  /** The least to assume over a long rise. A few days cannot show how much days differ. */
  static double drift(long riseSeconds, long historySeconds, double fromPressure) {
    double doubt = DAILY_DRIFT_WEIGHT / (DAILY_DRIFT_WEIGHT + (double) historySeconds / Habit.DAY);
    return Math.min(
        (scaled(1) - scaled(fromPressure)) / DRIFTS_TO_THE_LINE,
        DAILY_DRIFT * Math.sqrt(doubt * Math.min(1, (double) riseSeconds / Habit.DAY)));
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

  /** The same in the median half hour, so that a burst or an outage does not pass for noise. */
  static double mostOfTheTime(double[] minutes) {
    int blocks = Math.max(1, minutes.length / HALF_AN_HOUR);
    return SHORT_BLOCKS_HIDE
        * median(
            IntStream.range(0, blocks)
                .mapToDouble(block -> aroundTrend(partOf(minutes, block, blocks))));
  }

  private static double[] partOf(double[] series, int part, int parts) {
    return Arrays.copyOfRange(
        series, part * series.length / parts, (part + 1) * series.length / parts);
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
                          Arrays.stream(partOf(series, block, blocks))
                              .map(Wander::scaled)
                              .toArray();
                      double mean = Arrays.stream(logs).average().orElseThrow();
                      return Arrays.stream(logs).map(log -> (log - mean) * (log - mean)).sum()
                          / (logs.length - 1);
                    }));
  }

  /** 0 without any. */
  private static double median(DoubleStream values) {
    double[] all = values.toArray();
    return all.length == 0 ? 0 : Series.median(all, 0, all.length);
  }
}
