package io.shardwatch.model.forecast;

import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One shard's load by the minute for 3 hours, by 10 minutes for 8 days and by 2 hours for 120. */
public record LoadHistory(Tier minutes, Tier tenMinutes, Tier twoHours) {
  public static final long SAMPLE_SECONDS = 60;
  public static final LoadHistory EMPTY =
      new LoadHistory(
          Tier.empty(SAMPLE_SECONDS, 180), Tier.empty(600, 8 * 144), Tier.empty(7200, 120 * 12));

  /** Adds the minute that ends now. */
  public LoadHistory plus(long now, double rate, double peerRate) {
    Tier fine = minutes.plus(now, rate, peerRate);
    Tier middle = rolledUp(tenMinutes, fine, now);
    return new LoadHistory(fine, middle, rolledUp(twoHours, middle, now));
  }

  /** For a minute of which too little is known: missing writes must not read as a drop in load. */
  public LoadHistory withAHole(long now) {
    return minutes.size() == 0 ? this : plus(now, Double.NaN, Double.NaN);
  }

  /**
   * From the coarsest tier that has several buckets in each one asked for, so that it lags little.
   */
  Tier inBucketsOf(long seconds, int limit) {
    Tier source =
        seconds < tenMinutes.bucketSeconds()
            ? minutes
            : seconds <= twoHours.bucketSeconds() ? tenMinutes : twoHours;
    return source.coarsened(seconds, limit);
  }

  /** Finest first. */
  LongStream bucketLengths() {
    return Stream.of(minutes, tenMinutes, twoHours).mapToLong(Tier::bucketSeconds);
  }

  private static Tier rolledUp(Tier coarse, Tier fine, long now) {
    if (now % coarse.bucketSeconds() != 0) {
      return coarse;
    }
    int width = (int) (coarse.bucketSeconds() / fine.bucketSeconds());
    return coarse.plus(now, fine.recentRate(width), fine.recentPeerRate(width));
  }
}
