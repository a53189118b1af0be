package io.shardwatch.model.rules.forecast;

import java.time.Duration;

/**
 * When a trend is worth a warning.
 *
 * @param lookAhead how many times as far as the trend has lasted
 * @param significance the strength that a climb must have
 */
public record ForecastLimits(double lookAhead, long horizonSeconds, double significance) {
  public static final ForecastLimits DEFAULT =
      new ForecastLimits(4, Duration.ofDays(30).toSeconds(), 4.2);
}
