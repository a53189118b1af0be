package io.shardwatch.model.rules.forecast;

import java.util.Arrays;

/**
 * A shard's pressure, or what is left of it without its {@link Habit}, in buckets of one length.
 *
 * @param end when the last bucket ends
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed.
record Track(long bucketSeconds, long end, double[] values) {
  int size() {
    return values.length;
  }

  int bucketsADay() {
    return (int) (Habit.DAY / bucketSeconds);
  }

  /** A whole number in the middle of a bucket. */
  double indexOf(long second) {
    return size() - 0.5 + (double) (second - end) / bucketSeconds;
  }

  Track with(double[] others) {
    return new Track(bucketSeconds, end, others);
  }

  long middleOf(int bucket) {
    return end - (size() - bucket) * bucketSeconds + bucketSeconds / 2;
  }

  double[] latest(int buckets) {
    return Arrays.copyOfRange(values, Math.max(0, size() - buckets), size());
  }

  /** The buckets that had ended by then. */
  Track until(long second) {
    int later =
        (int) Math.min(size(), Math.max(0, end - second + bucketSeconds - 1) / bucketSeconds);
    return new Track(
        bucketSeconds, end - later * bucketSeconds, Arrays.copyOf(values, size() - later));
  }

  Track withoutHoles() {
    return with(Series.filled(values));
  }

  /**
   * Longer buckets, counted back from the end. Each leaves out the highest and the lowest quarter
   * of its parts, and with them bursts and outages.
   */
  Track coarsened(long seconds) {
    int width = (int) Math.max(1, seconds / bucketSeconds);
    var coarse = new double[size() / width];
    var parts = new double[width];
    for (int i = 0; i < coarse.length; i++) {
      System.arraycopy(values, size() - (coarse.length - i) * width, parts, 0, width);
      int known = Series.sort(parts);
      coarse[i] = Series.mean(parts, (known + 1) / 4, known - (known + 1) / 4);
    }
    return new Track(width * bucketSeconds, end, coarse);
  }
}
