package io.shardwatch.model.rules.forecast;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A line through daily values that a weekly rhythm, a holiday or a bulk load does not bend.
 *
 * @param slope per day
 * @param level at the end of the last day
 * @param noise the mean distance of the days from the line, less their weekday's usual one
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed.
record GrowthFit(double slope, double level, double noise, double[] rhythm) {

  /** From two weeks on, each day is compared only with its own weekday. */
  private static final int DAYS_FOR_A_RHYTHM = 2 * Series.DAYS;

  /**
   * The median of the slopes between days (Theil and Sen). NaN stands for a day that is not known.
   */
  static GrowthFit of(double[] days) {
    int period = days.length < DAYS_FOR_A_RHYTHM ? 1 : Series.DAYS;
    DoubleStream.Builder slopes = DoubleStream.builder();
    for (int first = 0; first < days.length; first++) {
      for (int last = first + period; last < days.length; last += period) {
        slopes.add((days[last] - days[first]) / (last - first));
      }
    }
    double slope = median(slopes.build());
    IntToDoubleFunction atTheEnd = day -> days[day] + slope * (days.length - day - 0.5);
    var usual = new double[period];
    Arrays.setAll(
        usual,
        weekday ->
            median(
                IntStream.iterate(weekday, day -> day < days.length, day -> day + period)
                    .mapToDouble(atTheEnd)));
    double level = mean(DoubleStream.of(usual));
    double noise =
        mean(
            IntStream.range(0, days.length)
                .mapToDouble(day -> Math.abs(atTheEnd.applyAsDouble(day) - usual[day % period])));
    // Each weekday's median takes up some of the noise.
    return new GrowthFit(
        slope,
        level,
        noise * days.length / (days.length - period),
        DoubleStream.of(usual).map(value -> value - level).toArray());
  }

  /** The line in the middle of one of its days. */
  double levelOn(int day, int days) {
    return level - slope * (days - day - 0.5);
  }

  /** By how much that day's weekday usually lies above the line. */
  double rhythmOn(int day) {
    return rhythm[day % rhythm.length];
  }

  private static double median(DoubleStream values) {
    double[] known = values.filter(Double::isFinite).toArray();
    return Series.median(known, known.length);
  }

  private static double mean(DoubleStream values) {
    return values.filter(Double::isFinite).average().orElse(Double.NaN);
  }
}
