package io.shardwatch.model.rules.forecast;

/**
 * Values in buckets of one length, whose mean over any stretch takes constant time. NaN is a hole.
 */
final class Track {
  static final Track EMPTY = new Track(60, 0, new double[0]);

  private final int bucketSeconds;
  private final long start;
  private final double[] values;

  /** The sum and the number of the known values before each index. */
  private final double[] sums;

  private final int[] known;
  private final double highest;

  /**
   * @param end when the last bucket ends
   */
  Track(long bucketSeconds, long end, double[] values) {
    this.bucketSeconds = (int) bucketSeconds;
    this.values = values;
    // An empty one starts in the future, so that it is never the one to ask.
    start = values.length == 0 ? Long.MAX_VALUE / 2 : end - values.length * bucketSeconds;
    sums = new double[values.length + 1];
    known = new int[values.length + 1];
    double sum = 0;
    int count = 0;
    double most = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < values.length; i++) {
      if (!Double.isNaN(values[i])) {
        sum += values[i];
        count++;
        most = values[i] > most ? values[i] : most;
      }
      sums[i + 1] = sum;
      known[i + 1] = count;
    }
    highest = most;
  }

  long bucketSeconds() {
    return bucketSeconds;
  }

  long start() {
    return start;
  }

  long end() {
    return start + (long) values.length * bucketSeconds;
  }

  /** Of the buckets that the stretch touches. NaN unless half of them are known. */
  double mean(long from, long until) {
    if (from < start || from >= end()) {
      return Double.NaN;
    }
    int first = (int) (from - start) / bucketSeconds;
    int last = Math.min(values.length, ((int) (until - start) + bucketSeconds - 1) / bucketSeconds);
    int count = known[last] - known[first];
    return 2 * count < last - first ? Double.NaN : (sums[last] - sums[first]) / count;
  }

  /** Of a stretch of whole buckets. NaN where its mean is. */
  double max(long from, long until) {
    double max = mean(from, until);
    if (!Double.isNaN(max)) {
      int last = (int) (until - start) / bucketSeconds;
      for (int i = (int) (from - start) / bucketSeconds; i < last; i++) {
        max = values[i] > max ? values[i] : max;
      }
    }
    return max;
  }

  /** With a hole for each swell that reached the limit, from the mean level and back to it. */
  Track withoutSwellsTo(double limit) {
    if (!(highest >= limit)) {
      return this;
    }
    double level = Math.min(limit, sums[values.length] / known[values.length]);
    double[] calm = values.clone();
    for (int hot = 0; hot < calm.length; hot++) {
      if (calm[hot] >= limit) {
        int from = hot;
        while (from > 0 && calm[from - 1] >= level) {
          from--;
        }
        for (int i = from; i < calm.length && calm[i] >= level; i++) {
          calm[i] = Double.NaN;
        }
      }
    }
    return new Track(bucketSeconds, end(), calm);
  }
}
