package io.shardwatch.model.rules;

import java.time.Duration;

/**
 * When a growing key value is worth a warning.
 *
 * @param share how much of the unmovable size it must have reached
 * @param horizonSeconds how soon it must pass that size
 */
public record JumboLimits(double share, long horizonSeconds) {
  public static final JumboLimits DEFAULT = new JumboLimits(0.1, Duration.ofDays(7).toSeconds());
}
