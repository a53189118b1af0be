package io.shardwatch.model.rules.forecast;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One way to cut a series into buckets.
 *
 * @param ofPeaks whether a bucket stands for its busiest ten minutes, and not for its mean
 */
record Scale(long seconds, boolean ofPeaks) {
  /** Each is at most three times the last, or a rise could fall between two. */
  static final List<Scale> BY_THE_MINUTE = ofMinutes(1, 2, 3, 5).toList();

  /** A nightly job can creep up to the line while the day's mean hardly moves. */
  static final List<Scale> BY_TEN_MINUTES =
      Stream.concat(
              ofMinutes(10, 20, 30, 60, 120, 240, 480, 1440, 3 * 1440, 7 * 1440),
              Stream.of(new Scale(Series.DAY, true)))
          .toList();

  static final long TEN_MINUTES = 600;

  private static Stream<Scale> ofMinutes(long... minutes) {
    return LongStream.of(minutes).mapToObj(length -> new Scale(60 * length, false));
  }

  double valueUntil(long end, Series series) {
    return ofPeaks ? series.tenMinutes().max(end - seconds, end) : series.mean(end - seconds, end);
  }

  /** The last buckets before a time. */
  double[] bucketsUntil(long end, int count, Series series) {
    var values = new double[count];
    for (int i = 0; i < count; i++) {
      values[i] = valueUntil(end - (count - 1 - i) * seconds, series);
    }
    return values;
  }

  /** Those buckets, each less what is usual for its time of day, if that is known for all. */
  double[] lessTheUsual(double[] buckets, long end, Series series) {
    // A day's shape cancels out in buckets of whole days.
    if (seconds >= Series.DAY) {
      return buckets;
    }
    long start = end - buckets.length * seconds;
    var rest = new double[buckets.length];
    for (int i = 0; i < rest.length; i++) {
      double usual = series.usual(start + i * seconds, start + (i + 1) * seconds, start);
      if (Double.isNaN(usual)) {
        return buckets;
      }
      rest[i] = buckets[i] - usual;
    }
    return rest;
  }
}
