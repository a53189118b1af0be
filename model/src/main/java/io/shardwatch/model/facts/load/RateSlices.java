package io.shardwatch.model.facts.load;

import io.shardwatch.model.Slices;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Walks through a series a slice at a time, and says which shards exist and what they take. */
public final class RateSlices {
  /** A column that is empty for longer at the start or the end is a shard that came or went. */
  private static final long MAX_HOLE_AT_AN_END = Duration.ofHours(1).toSeconds();

  private final RateSeries series;
  private final long[] ends;
  private final long[] joined;
  private final long[] left;
  private int row;

  /** Each shard must have a rate in some row. */
  public RateSlices(RateSeries series) {
    this.series = series;
    ends = series.ends();
    joined = new long[series.shards().size()];
    left = new long[joined.length];
    for (int shard = 0; shard < joined.length; shard++) {
      int column = shard;
      IntSummaryStatistics known =
          IntStream.range(0, ends.length)
              .filter(i -> !Double.isNaN(series.rows().get(i).rates()[column]))
              .summaryStatistics();
      long first = series.rows().get(known.getMin()).second();
      long last = ends[known.getMax()];
      joined[shard] = first - from() > MAX_HOLE_AT_AN_END ? first : 0;
      left[shard] = until() - last > MAX_HOLE_AT_AN_END ? last : Long.MAX_VALUE;
    }
  }

  /** The start of the first whole slice. */
  public long from() {
    return Slices.startOf(series.rows().get(0).second() + Slices.SECONDS - 1);
  }

  /** The end of the last. */
  public long until() {
    return Slices.startOf(ends[ends.length - 1]);
  }

  /** When a shard came; 0 for one that was there from the start. */
  public long joinedAt(String shard) {
    return joined[series.shards().indexOf(shard)];
  }

  /**
   * The mean rate of each column, or NaN for a shard that does not exist then. Slices must be asked
   * for in order. Null in a hole: without one shard's rate, the others' peers are not known either.
   */
  public double @Nullable [] ratesIn(long slice) {
    long end = slice + Slices.SECONDS;
    while (row < ends.length && ends[row] <= slice) {
      row++;
    }
    var rates = new double[joined.length + series.parts().size()];
    long covered = 0;
    for (int i = row; i < ends.length && series.rows().get(i).second() < end; i++) {
      RateSeries.Row part = series.rows().get(i);
      long seconds = Math.min(end, ends[i]) - Math.max(slice, part.second());
      covered += seconds;
      for (int column = 0; column < rates.length; column++) {
        rates[column] += seconds * part.rates()[column];
      }
    }
    for (int column = 0; column < rates.length; column++) {
      rates[column] /= covered;
    }
    boolean any = false;
    for (int shard = 0; shard < joined.length; shard++) {
      boolean exists = joined[shard] <= slice && end <= left[shard];
      if (exists && Double.isNaN(rates[shard])) {
        return null;
      }
      rates[shard] = exists ? rates[shard] : Double.NaN;
      any |= exists;
    }
    return any ? rates : null;
  }
}
