package io.shardwatch.model.rules.forecast;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * How far a shard has risen before and come back without getting hot. Real load has bursts and
 * batch jobs far beyond its usual wander, and a rise is sure only once it outgrows them.
 *
 * @param usual the median level
 * @param lately that of the last day, where it is lower
 * @param high how far above the usual level the shard is for a two-hundredth of the time
 * @param highest and at most
 */
record PastRises(double usual, double lately, double high, double highest) {
  private static final double HIGH = 0.995;

  /** For a shard with under a day of calm history. */
  static final PastRises UNKNOWN = new PastRises(0, 0, 0, 0);

  /**
   * @param past the track until the rise began
   * @param gotHot says which of its buckets reached the line
   * @param riseSeconds anything much shorter than the rise is no precedent for it
   */
  static PastRises of(Track past, IntPredicate gotHot, long riseSeconds) {
    double[] calm = past.values().clone();
    Arrays.setAll(calm, i -> gotHot.test(i) ? Double.NaN : calm[i]);
    double usual = Series.median(calm, 0, calm.length);
    // What led to heat is a reason to warn, so it goes too, from the usual level and back to it.
    for (int hot = 0; hot < calm.length; hot++) {
      if (gotHot.test(hot)) {
        eraseAbove(usual, calm, hot, -1);
        eraseAbove(usual, calm, hot, 1);
      }
    }
    if (Arrays.stream(calm).filter(value -> !Double.isNaN(value)).count() < past.bucketsADay()) {
      return UNKNOWN;
    }
    double[] swells = past.with(calm).coarsened(riseSeconds / 3).values();
    double lastDay = Series.median(calm, calm.length - past.bucketsADay(), calm.length);
    return swells.length == 0
        ? UNKNOWN
        : new PastRises(
            usual,
            lastDay < usual ? lastDay : usual,
            Math.max(0, Series.quantile(swells, 0, swells.length, HIGH) - usual),
            Math.max(0, Series.max(swells, 0, swells.length) - usual));
  }

  boolean isKnown() {
    return !equals(UNKNOWN);
  }

  private static void eraseAbove(double level, double[] values, int from, int step) {
    for (int i = from + step; i >= 0 && i < values.length && values[i] > level; i += step) {
      values[i] = Double.NaN;
    }
  }
}
