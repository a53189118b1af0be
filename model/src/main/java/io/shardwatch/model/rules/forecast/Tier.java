package io.shardwatch.model.rules.forecast;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;

/**
 * A mean rate in the latest buckets of one length, with a second beside it: for a shard its peers'
 * usual rate, and for a tenant its margin. NaN stands for a bucket in which too little was seen.
 *
 * @param end when the last bucket ends
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and a tenth of the size of boxed lists.
public record Tier(long bucketSeconds, int capacity, long end, float[] rates, float[] peerRates) {

  static Tier empty(long bucketSeconds, int capacity) {
    return new Tier(bucketSeconds, capacity, 0, new float[0], new float[0]);
  }

  /**
   * @param value of a bucket's two rates
   */
  Track toTrack(DoubleBinaryOperator value) {
    var values = new double[size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value.applyAsDouble(rates[i], peerRates[i]);
    }
    return new Track(bucketSeconds, end, values);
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

  Tier without(long from, long until) {
    float[] kept = rates.clone();
    for (int i = 0; i < kept.length; i++) {
      long bucketEnd = end - (kept.length - 1L - i) * bucketSeconds;
      kept[i] = bucketEnd > from && bucketEnd - bucketSeconds < until ? Float.NaN : kept[i];
    }
    return new Tier(bucketSeconds, capacity, end, kept, peerRates);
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
