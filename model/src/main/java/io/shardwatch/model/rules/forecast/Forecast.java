package io.shardwatch.model.rules.forecast;

import io.shardwatch.model.facts.load.Source;
import org.jspecify.annotations.Nullable;

/**
 * A trend that will take a shard to a line.
 *
 * @param sure false while the evidence leaves it open whether the rise will go on
 * @param rise how much the climb has added to the shard's rate
 * @param source whose rise it is; null where only the shard's total shows it
 */
public record Forecast(
    Line line,
    Expectation expectation,
    Course course,
    boolean sure,
    long trendSeconds,
    double rise,
    @Nullable Source source)
    implements Outlook {

  /** What is rising, and how. */
  public enum Course {
    STEADY,
    ACCELERATING,
    DAILY_PEAK
  }
}
