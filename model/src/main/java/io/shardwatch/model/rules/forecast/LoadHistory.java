package io.shardwatch.model.rules.forecast;

import io.shardwatch.model.facts.load.LoadSeries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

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

  /** With a hole for each bucket that touches that time. */
  public LoadHistory without(long from, long until) {
    return new LoadHistory(
        minutes.without(from, until),
        tenMinutes.without(from, until),
        twoHours.without(from, until));
  }

  /** Over the last minutes, or as many as it has. NaN unless half of them are known. */
  public double recentRate(int count) {
    return minutes.size() == 0 ? Double.NaN : minutes.recentRate(count);
  }

  public double recentPeerRate(int count) {
    return minutes.size() == 0 ? Double.NaN : minutes.recentPeerRate(count);
  }

  /** The busiest ten minutes of the last seconds. NaN before any are known. */
  public double peakOver(long seconds) {
    double peak = minutes.size() < 10 ? Double.NaN : recentRate(10);
    for (long end = tenMinutes.end();
        end > Math.max(0, minutes.end() - seconds);
        end -= tenMinutes.bucketSeconds()) {
      peak = Series.higher(peak, tenMinutes.rateUntil(end));
    }
    return peak;
  }

  /** How far back it reaches. */
  public long seconds() {
    return tiers().stream()
        .mapToLong(tier -> tier.size() * tier.bucketSeconds())
        .max()
        .orElseThrow();
  }

  /** Finest first. */
  public List<Tier> tiers() {
    return List.of(minutes, tenMinutes, twoHours);
  }

  /** The buckets between two times, of the finest tier that still reaches back to the first. */
  public static List<LoadSeries.Bucket> bucketsBetween(long from, long to, long now) {
    List<Tier> tiers = EMPTY.tiers();
    int coarsest = 0;
    while (coarsest < tiers.size() - 1 && from < now - tiers.get(coarsest).span()) {
      coarsest++;
    }
    List<LoadSeries.Bucket> buckets = new ArrayList<>();
    long reached = Math.max(from, now - tiers.get(coarsest).span());
    // Finer tiers go on from where the last long bucket has ended.
    for (int tier = coarsest; tier >= 0; tier--) {
      long seconds = tiers.get(tier).bucketSeconds();
      for (long end = reached - reached % seconds + seconds;
          reached < to && end <= now;
          end += seconds) {
        buckets.add(new LoadSeries.Bucket(end, seconds));
        reached = end;
      }
    }
    return buckets;
  }

  /** Between two times. NaN unless half of that time is known. */
  public double meanRate(long from, long until) {
    return toSeries((rate, peerRate) -> rate).mean(from, until);
  }

  public double meanPeerRate(long from, long until) {
    return toSeries((rate, peerRate) -> peerRate).mean(from, until);
  }

  Series toSeries(DoubleBinaryOperator value) {
    return new Series(minutes.toTrack(value), tenMinutes.toTrack(value), twoHours.toTrack(value));
  }

  /** NaN for a hole. */
  public double rateIn(LoadSeries.Bucket bucket) {
    return tierOf(bucket).rateUntil(bucket.end());
  }

  public double peerRateIn(LoadSeries.Bucket bucket) {
    return tierOf(bucket).peerRateUntil(bucket.end());
  }

  private Tier tierOf(LoadSeries.Bucket bucket) {
    return tiers().stream()
        .filter(tier -> tier.bucketSeconds() == bucket.seconds())
        .findFirst()
        .orElseThrow();
  }

  private static Tier rolledUp(Tier coarse, Tier fine, long now) {
    if (now % coarse.bucketSeconds() != 0) {
      return coarse;
    }
    int width = (int) (coarse.bucketSeconds() / fine.bucketSeconds());
    return coarse.plus(now, fine.recentRate(width), fine.recentPeerRate(width));
  }
}
