package io.shardwatch.model.rules.forecast;

import io.shardwatch.model.facts.load.LoadSeries;
import io.shardwatch.model.facts.load.SourceLoad;
import java.util.List;

/**
 * A tenant or a collection, with its load now and over time.
 *
 * @param since when it was first followed. Its history before that is only an upper bound
 * @param history has the margin of each rate where a shard's has its peers' rate
 */
public record FollowedSource(SourceLoad load, long since, LoadHistory history) {
  /** How far back a growth looks, and over how long a time each of its two rates is taken. */
  public enum Period {
    HOUR(3600, 600),
    DAY(86_400, 3600),
    WEEK(7 * 86_400, 86_400);

    private final long seconds;
    private final long window;

    Period(long seconds, long window) {
      this.seconds = seconds;
      this.window = window;
    }
  }

  /** Its rate now as a multiple of that a period ago. Not finite where that is unknown or zero. */
  public double growthOver(Period period) {
    // Older buckets are ten minutes long, so both times must end on one.
    long now = history.tenMinutes().end();
    long then = now - period.seconds;
    return then - period.window < since - LoadHistory.SAMPLE_SECONDS
        ? Double.NaN
        : history.meanRate(now - period.window, now) / history.meanRate(then - period.window, then);
  }

  /** Those of the last seconds in which it was followed throughout, as finely as they are known. */
  public List<LoadSeries.Bucket> bucketsOf(long seconds) {
    long now = history.minutes().end();
    long first = since - LoadHistory.SAMPLE_SECONDS;
    return LoadHistory.bucketsBetween(Math.max(first, now - seconds), now, now).stream()
        .filter(bucket -> bucket.end() - bucket.seconds() >= first)
        .toList();
  }
}
