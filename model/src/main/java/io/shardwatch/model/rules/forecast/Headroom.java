package io.shardwatch.model.rules.forecast;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How far all shards together are from one limit. It takes the load to be perfectly balanced.
 *
 * @param peak the busiest ten minutes of the last day, or the disk space in use; null where unknown
 * @param full null unless it is in sight or has come
 * @param trendSeconds how far back the rise or the growth that this rests on goes
 * @param growthPerDay as a share; null without a {@link LongTrend}
 * @param shardsToAdd for six months' room; null where that is not known
 */
public record Headroom(
    Resource resource,
    double capacity,
    @Nullable Double peak,
    Basis basis,
    @Nullable Expectation full,
    long trendSeconds,
    @Nullable Double growthPerDay,
    @Nullable Integer shardsToAdd) {

  /** What its date rests on, or why there is none. A later constant says more. */
  public enum Basis {
    TOO_LITTLE_HISTORY,
    LEVEL,
    GROWTH,
    UNSURE_RISE,
    RISE,
    FULL
  }

  /** The earliest date first, and then the fullest. */
  public static final Comparator<Headroom> TIGHTEST_FIRST =
      Comparator.<Headroom>comparingLong(one -> one.full == null ? Long.MAX_VALUE : one.full.at())
          .thenComparingDouble(one -> one.peak == null ? 0 : -one.peak / one.capacity);
}
