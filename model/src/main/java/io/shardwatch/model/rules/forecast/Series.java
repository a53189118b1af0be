package io.shardwatch.model.rules.forecast;

import java.util.Arrays;

/** Statistics of evenly spaced values, among which NaN is a hole. */
final class Series {
  private Series() {}

  /** Of the known values from one index up to another, clipped to the series; NaN without any. */
  static double mean(double[] values, int from, int to) {
    double sum = 0;
    int known = 0;
    for (int i = Math.max(0, from); i < Math.min(values.length, to); i++) {
      if (!Double.isNaN(values[i])) {
        sum += values[i];
        known++;
      }
    }
    return sum / known;
  }

  static double median(double[] values, int from, int to) {
    return quantile(values, from, to, 0.5);
  }

  static double max(double[] values, int from, int to) {
    double max = Double.NaN;
    for (int i = Math.max(0, from); i < Math.min(values.length, to); i++) {
      max = values[i] > max || Double.isNaN(max) ? values[i] : max;
    }
    return max;
  }

  static double quantile(double[] values, int from, int to, double share) {
    int start = Math.max(0, Math.min(values.length, from));
    double[] sorted =
        Arrays.copyOfRange(values, start, Math.max(start, Math.min(values.length, to)));
    int known = sort(sorted);
    if (known == 0) {
      return Double.NaN;
    }
    double rank = share * (known - 1);
    int below = (int) rank;
    return sorted[below]
        + (rank - below) * (sorted[Math.min(known - 1, below + 1)] - sorted[below]);
  }

  /** Sorts in place, with the holes last, and says how many values are known. */
  static int sort(double[] values) {
    Arrays.sort(values);
    int known = values.length;
    while (known > 0 && Double.isNaN(values[known - 1])) {
      known--;
    }
    return known;
  }

  /** Each hole takes the value before it. Holes at the start are left out. */
  static double[] filled(double[] values) {
    int first = 0;
    while (first < values.length && Double.isNaN(values[first])) {
      first++;
    }
    double[] whole = Arrays.copyOfRange(values, first, values.length);
    for (int i = 1; i < whole.length; i++) {
      whole[i] = Double.isNaN(whole[i]) ? whole[i - 1] : whole[i];
    }
    return whole;
  }
}
