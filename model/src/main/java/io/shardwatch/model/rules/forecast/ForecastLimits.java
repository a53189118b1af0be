package io.shardwatch.model.rules.forecast;

import java.time.Duration;

/**
 * When a trend is worth a warning.
 *
 * @param lookAhead how many times as far as the trend has lasted
 * @param significance how many times its usual wander a shard must have risen
 */
public record ForecastLimits(double lookAhead, long horizonSeconds, double significance) {
  public static final ForecastLimits DEFAULT =
      new ForecastLimits(2, Duration.ofDays(30).toSeconds(), 4.2);
}
