package io.shardwatch.model.rules.forecast;

import java.util.Arrays;

/** One load over time, read as finely as it is still known. NaN stands for what is not known. */
record Series(Track minutes, Track tenMinutes, Track twoHours) {
  static final long DAY = 86_400;

  /** A week of earlier days has each weekday, so that Monday's rise is no news. */
  static final int DAYS = 7;

  double mean(long from, long until) {
    return trackAt(from).mean(from, until);
  }

  /** The highest mean over a stretch of that length. */
  double highest(long from, long until, long seconds) {
    double highest = Double.NaN;
    for (long end = until; end - seconds >= Math.max(from, start()); ) {
      Track track = trackAt(end - seconds);
      highest = higher(highest, track.mean(end - seconds, end));
      end -= Math.max(seconds / 2, track.bucketSeconds());
    }
    return highest;
  }

  /** The median at that time of day, over the last days that had ended it before a time. */
  double usual(long from, long until, long before) {
    var days = new double[DAYS];
    int known = 0;
    long back = daysBack(until, before);
    for (int day = 0; day < DAYS; day++, back += DAY) {
      days[known] = mean(from - back, until - back);
      known += Double.isNaN(days[known]) ? 0 : 1;
    }
    return median(days, known);
  }

  /** The whole days, in seconds, that take one time back to another or beyond. */
  static long daysBack(long time, long before) {
    return Math.max(1, Math.floorDiv(time - before + DAY - 1, DAY)) * DAY;
  }

  /** Of the first values, which it sorts. */
  static double median(double[] values, int count) {
    Arrays.sort(values, 0, count);
    return count == 0 ? Double.NaN : (values[count / 2] + values[(count - 1) / 2]) / 2;
  }

  /** Of two values, the one that is known, or else the higher. */
  static double higher(double one, double other) {
    return other > one || Double.isNaN(one) ? other : one;
  }

  Series with(Track latest) {
    return new Series(latest, tenMinutes, twoHours);
  }

  private long start() {
    return Math.min(minutes.start(), Math.min(tenMinutes.start(), twoHours.start()));
  }

  private Track trackAt(long second) {
    if (second >= minutes.start()) {
      return minutes;
    }
    return second >= tenMinutes.start() ? tenMinutes : twoHours;
  }
}
