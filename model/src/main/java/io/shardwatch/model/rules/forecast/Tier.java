package io.shardwatch.model.rules.forecast;

import java.util.Arrays;

/**
 * One shard's mean write rate, and its peers' usual rate, in the latest buckets of one length. NaN
 * stands for a bucket in which too little was seen.
 *
 * @param end when the last bucket ends
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and a tenth of the size of boxed lists.
public record Tier(long bucketSeconds, int capacity, long end, float[] rates, float[] peerRates) {

  static Tier empty(long bucketSeconds, int capacity) {
    return new Tier(bucketSeconds, capacity, 0, new float[0], new float[0]);
  }

  /** Each bucket's rate as a share of a line, so that 1 is hot. */
  Track pressureOn(Line line) {
    var pressure = new double[size()];
    Arrays.setAll(pressure, i -> rates[i] / line.rateBeside(peerRates[i]));
    return new Track(bucketSeconds, end, pressure);
  }

  /** NaN outside its buckets. */
  double rateUntil(long bucketEnd) {
    return valueUntil(rates, bucketEnd);
  }

  double peerRateUntil(long bucketEnd) {
    return valueUntil(peerRates, bucketEnd);
  }

  private double valueUntil(float[] values, long bucketEnd) {
    long index = size() - 1 - (end - bucketEnd) / bucketSeconds;
    return bucketEnd > end || index < 0 ? Double.NaN : values[(int) index];
  }

  /** How far back it reaches once it is full. */
  public long span() {
    return bucketSeconds * capacity;
  }

  int size() {
    return rates.length;
  }

  /** Buckets that were skipped had no writes. */
  Tier plus(long bucketEnd, double rate, double peerRate) {
    int added =
        size() == 0 ? 1 : (int) Math.max(1, Math.min(capacity, (bucketEnd - end) / bucketSeconds));
    return new Tier(
        bucketSeconds,
        capacity,
        bucketEnd,
        extended(rates, added, rate),
        extended(peerRates, added, peerRate));
  }

  /** At most {@code limit} longer buckets, counted back from the end. */
  Tier coarsened(long seconds, int limit) {
    int width = (int) (seconds / bucketSeconds);
    int count = Math.min(limit, size() / width);
    return new Tier(
        seconds, limit, end, means(rates, width, count), means(peerRates, width, count));
  }

  double recentRate(int buckets) {
    return mean(rates, Math.max(0, size() - buckets), size());
  }

  double recentPeerRate(int buckets) {
    return mean(peerRates, Math.max(0, size() - buckets), size());
  }

  private float[] extended(float[] values, int added, double last) {
    float[] longer =
        Arrays.copyOfRange(
            values, Math.max(0, values.length + added - capacity), values.length + added);
    longer[longer.length - 1] = (float) last;
    return longer;
  }

  private static float[] means(float[] values, int width, int count) {
    var means = new float[count];
    for (int i = 0; i < count; i++) {
      int from = values.length - (count - i) * width;
      means[i] = (float) mean(values, from, from + width);
    }
    return means;
  }

  /** NaN unless at least half of the values are known. */
  public static double mean(float[] values, int from, int to) {
    double sum = 0;
    int known = 0;
    for (int i = from; i < to; i++) {
      if (!Float.isNaN(values[i])) {
        sum += values[i];
        known++;
      }
    }
    return 2 * known < to - from ? Double.NaN : sum / Math.max(1, known);
  }
}
