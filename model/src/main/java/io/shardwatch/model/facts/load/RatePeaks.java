package io.shardwatch.model.facts.load;

import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How high one shard's rate went, each time over one shard window.
 *
 * @param peakAt in epoch seconds
 * @param usualDailyPeak the median of each UTC day's highest
 */
public record RatePeaks(double peak, long peakAt, double usualDailyPeak, double mean) {

  /** Takes one rate at a time, at even steps. */
  public static final class Builder {
    private static final long DAY = 86_400;

    private final Map<Long, Double> byDay = new HashMap<>();
    private final DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    private long peakAt;

    public void add(long now, double rate) {
      // The window's mean is a sum of doubles, so a held rate can differ in its last digits.
      peakAt = rate > all.getMax() * (1 + 1e-9) ? now : peakAt;
      all.accept(rate);
      byDay.merge((now - 1) / DAY, rate, Math::max);
    }

    public boolean isEmpty() {
      return byDay.isEmpty();
    }

    /** Needs at least one rate. */
    public RatePeaks build() {
      List<Double> daily = byDay.values().stream().sorted().toList();
      return new RatePeaks(all.getMax(), peakAt, daily.get(daily.size() / 2), all.getAverage());
    }
  }
}
