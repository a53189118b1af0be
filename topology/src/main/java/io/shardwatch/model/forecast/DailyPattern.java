package io.shardwatch.model.forecast;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** What the last week says about this time of day. Works on pressure in 10-minute buckets. */
final class DailyPattern {
  private static final long BUCKET_SECONDS = 600;
  private static final int DAY = 144;

  /** A morning may come this many buckets early or late. */
  private static final int JITTER = 4;

  /** A day may be this much busier than those before it and still be ordinary. */
  private static final double TOLERANCE = 1.2;

  /** What rose must have fallen below this share of its level again, or it was no cycle. */
  private static final double FALLS_TO = 0.75;

  private final double[] pressure;

  DailyPattern(double[] pressure) {
    this.pressure = pressure;
  }

  /** Whether earlier days rose like this at this time, and came back down. */
  boolean explains(double level, double rise, long seconds) {
    int lasted = (int) (seconds / BUCKET_SECONDS) + 1;
    int alike = 0;
    for (int then = pressure.length - DAY; then >= 0 && lasted < DAY; then -= DAY) {
      double reached = over(then - JITTER, then + JITTER).getMax();
      boolean roseAlike =
          reached * TOLERANCE >= level
              && reached - over(then - lasted - JITTER, then).getMin() >= rise / 2;
      DoubleSummaryStatistics restOfDay = over(then, then + DAY);
      if (roseAlike && restOfDay.getMin() <= FALLS_TO * reached) {
        // A day that ended hot may have been an incident, so it takes two of those.
        alike += restOfDay.getMax() < 1 ? 2 : 1;
      }
    }
    return alike >= 2;
  }

  /** The last day's peak as a multiple of its mean. */
  double peakToMean() {
    DoubleSummaryStatistics day = over(pressure.length - DAY, pressure.length);
    return day.getAverage() > 0 ? day.getMax() / day.getAverage() : 1;
  }

  private DoubleSummaryStatistics over(int from, int to) {
    return Arrays.stream(pressure, Math.max(0, from), Math.min(pressure.length, to + 1))
        .summaryStatistics();
  }
}
