package io.shardwatch.model.rules.forecast;

import java.util.Comparator;
import java.util.List;

/**
 * A trend that will take a shard to a line.
 *
 * @param sure false while the shard's own past leaves it open whether the rise will go on
 * @param rise how much the trend has added so far, as a share of the line
 */
public record Forecast(
    Line line, Expectation expectation, Course course, boolean sure, long trendSeconds, double rise)
    implements Outlook {
  /** A sure forecast comes before an unsure one, and then the earlier before the later. */
  public static final Comparator<Forecast> FIRST =
      Comparator.<Forecast, Boolean>comparing(forecast -> !forecast.sure())
          .thenComparingLong(forecast -> forecast.expectation().at());

  /** What is rising, and how. */
  public enum Course {
    STEADY,
    ACCELERATING,
    DAILY_PEAK
  }

  /** One trend shows at several bucket lengths, and the mean of their times is better than any. */
  Forecast agreedWith(List<Forecast> all) {
    double toGo = (double) (expectation.at() - expectation.madeAt());
    double shift =
        all.stream()
            .map(Forecast::expectation)
            .filter(expectation::allows)
            .mapToDouble(other -> Math.log((double) (other.at() - other.madeAt()) / toGo))
            .average()
            .orElse(0);
    return new Forecast(
        line, expectation.stretched(Math.exp(shift)), course, sure, trendSeconds, rise);
  }
}
