package io.shardwatch.model.rules.forecast;

import io.shardwatch.model.Strictness;
import java.time.Duration;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Says when all shards together reach one limit. Growth over weeks gives the date, unless the
 * {@link Forecaster} sees a quicker rise.
 *
 * @param history the sum over the shards
 * @param perShard what one more shard would add to the capacity
 */
public record ClusterForecast(
    Resource resource, LoadHistory history, double capacity, double perShard) {
  private static final long SIX_MONTHS = Duration.ofDays(183).toSeconds();

  /** A longer rise is dated better as growth. */
  private static final long QUICK_SECONDS = 2 * Series.DAY;

  /**
   * The fullest shard gets there before the mean does, and its forecast must find this one made.
   */
  private static final double FURTHER_AHEAD = 2;

  /**
   * What is costly to find in the history.
   *
   * @param end of its last ten minutes
   * @param days how many whole ones are known
   */
  public record Course(Trends quick, long end, @Nullable LongTrend growth, long days) {}

  /**
   * @param before the same a minute ago, which only saves work
   */
  public Course course(@Nullable Course before) {
    Trends quick =
        Trends.of(history, new Line.Capacity(capacity), before == null ? null : before.quick);
    long end = history.tenMinutes().end();
    return before != null && before.end == end
        ? new Course(quick, end, before.growth, before.days)
        : new Course(
            quick,
            end,
            LongTrend.of(history),
            DoubleStream.of(LongTrend.dailyMeans(history)).filter(Double::isFinite).count());
  }

  public Headroom headroom(ForecastLimits limits, Course course, Strictness strictness) {
    long now = history.minutes().end();
    LongTrend trend = course.growth;
    double peak = peak();
    if (peak >= capacity) {
      return headroom(Headroom.Basis.FULL, Expectation.in(now, 0, 1), 0, trend);
    }
    var further =
        new ForecastLimits(
            FURTHER_AHEAD * limits.lookAhead(),
            (long) (FURTHER_AHEAD * limits.horizonSeconds()),
            limits.significance());
    Expectation grown = trend == null ? null : trend.reaching(capacity, now);
    if (new Forecaster(
                    further, history, new Line.Capacity(capacity), course.quick, false, strictness)
                .outlook(List.of())
            instanceof Forecast rise
        && (grown == null
            || (rise.trendSeconds() < QUICK_SECONDS
                && rise.expectation().at() < grown.earliest()))) {
      return headroom(
          rise.sure() ? Headroom.Basis.RISE : Headroom.Basis.UNSURE_RISE,
          rise.expectation(),
          rise.trendSeconds(),
          null);
    }
    if (trend != null) {
      return headroom(Headroom.Basis.GROWTH, grown, trend.days() * Series.DAY, trend);
    }
    long days = course.days;
    return headroom(
        days < LongTrend.MIN_DAYS ? Headroom.Basis.TOO_LITTLE_HISTORY : Headroom.Basis.LEVEL,
        null,
        days * Series.DAY,
        null);
  }

  private Headroom headroom(
      Headroom.Basis basis, @Nullable Expectation full, long seconds, @Nullable LongTrend trend) {
    double peak = peak();
    double needed =
        basis == Headroom.Basis.FULL || basis == Headroom.Basis.LEVEL ? peak : Double.NaN;
    if (trend != null) {
      needed = Series.higher(peak, trend.peakAt(history.minutes().end() + SIX_MONTHS));
    }
    return new Headroom(
        resource,
        capacity,
        Double.isNaN(peak) ? null : peak,
        basis,
        full,
        seconds,
        trend == null ? null : Double.valueOf(Math.expm1(trend.growth())),
        Double.isNaN(needed)
            ? null
            : Integer.valueOf((int) Math.max(0, Math.floor((needed - capacity) / perShard) + 1)));
  }

  /** Space that has been freed is free, but a load that has passed comes back the next day. */
  private double peak() {
    return resource == Resource.DISK ? history.recentRate(1) : history.peakOver(Series.DAY);
  }
}
