package io.shardwatch.model.rules.forecast;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Growth over weeks, which carries the last week's ups and downs along.
 *
 * @param week the latest load, by ten minutes
 * @param growth the share that it gains in a day, at present
 * @param error by which share of itself that may be off
 * @param straightness 0 for growth that compounds, and 1 for a straight line
 * @param days how many it was seen in
 */
public record LongTrend(Tier week, double growth, double error, double straightness, int days) {

  /** The longest that shows growth is taken, so that growth which began lately is seen too. */
  private static final List<Integer> WINDOWS = List.of(56, 28, 14);

  static final int MIN_DAYS = 7;

  /** In standard errors. A level load wanders for days on end, so the usual two are far too few. */
  private static final double SIGNIFICANT = 8;

  /** A day. Less would take decades to matter. */
  private static final double MIN_GROWTH = 1e-4;

  /** Each half of the days must grow at this share of the pace, or a single step would pass. */
  private static final double STEADY = 0.25;

  /** A few weeks seldom tell the two apart, and load more often compounds. */
  private static final double ODDS_OF_COMPOUNDING = 30;

  /** The range allows for at least this error in the pace, and in the height of the peaks. */
  private static final double MIN_ERROR = 0.15;

  private static final double PEAK_ERROR = 1.05;

  /** In multiples of the noise. */
  private static final double MAX_LUCK = 3;

  /** Further ahead, weeks of history say nothing. */
  static final long MAX_SECONDS = Duration.ofDays(730).toSeconds();

  private static final long WEEK = Series.DAYS * Series.DAY;

  /** Null without steady growth. */
  public static @Nullable LongTrend of(LoadHistory history) {
    double[] means = dailyMeans(history);
    return WINDOWS.stream()
        .map(window -> Math.min(window, means.length))
        .distinct()
        .filter(days -> days >= MIN_DAYS)
        .flatMap(
            days ->
                Stream.ofNullable(
                    over(Arrays.copyOfRange(means, means.length - days, means.length), history)))
        .findFirst()
        .orElse(null);
  }

  /** Oldest first, from the first that is known. */
  static double[] dailyMeans(LoadHistory history) {
    var series =
        new Series(Track.EMPTY, Track.EMPTY, history.twoHours().toTrack((rate, peerRate) -> rate));
    return DoubleStream.of(
            new Scale(Series.DAY, false)
                .bucketsUntil(history.twoHours().end(), WINDOWS.get(0), series))
        .dropWhile(Double::isNaN)
        .toArray();
  }

  private static @Nullable LongTrend over(double[] means, LoadHistory history) {
    int days = means.length;
    double[] logs = DoubleStream.of(means).map(Math::log).toArray();
    GrowthFit compound = GrowthFit.of(logs);
    double known = (double) DoubleStream.of(logs).filter(Double::isFinite).count();
    double error = 1.25 * compound.noise() * Math.sqrt(12 / known) / known / compound.slope();
    if (known < MIN_DAYS || !(compound.slope() > MIN_GROWTH && SIGNIFICANT * error <= 1)) {
      return null;
    }
    var plain = new double[days];
    Arrays.setAll(plain, day -> Math.exp(logs[day] - compound.rhythmOn(day)));
    GrowthFit straight = GrowthFit.of(plain);
    double weakerHalf =
        Math.min(
            GrowthFit.of(Arrays.copyOf(plain, days / 2)).slope(),
            GrowthFit.of(Arrays.copyOfRange(plain, days / 2, days)).slope());
    if (!(weakerHalf >= STEADY * straight.slope())) {
      return null;
    }
    double straightNoise = straight.noise() / straight.levelOn(days / 2, days);
    double straightness =
        1
            / (1
                + ODDS_OF_COMPOUNDING
                    * Math.pow((straightNoise + 1e-9) / (compound.noise() + 1e-9), known));
    var luck = new double[days];
    Arrays.setAll(
        luck,
        day ->
            straightness * Math.log(plain[day] / straight.levelOn(day, days))
                + (1 - straightness) * (Math.log(plain[day]) - compound.levelOn(day, days)));
    return new LongTrend(
        without(luck, MAX_LUCK * compound.noise(), history),
        straightness * straight.slope() / straight.level() + (1 - straightness) * compound.slope(),
        Math.max(MIN_ERROR, 3 * error),
        straightness,
        days);
  }

  /**
   * A day that was a little busier by chance does not come again, but one that was far busier may.
   */
  private static Tier without(double[] luck, double most, LoadHistory history) {
    Tier week = history.tenMinutes();
    float[] rates = week.rates().clone();
    for (int i = 0; i < rates.length; i++) {
      long age =
          history.twoHours().end() - week.end() + (rates.length - 1L - i) * week.bucketSeconds();
      double own = luck[(int) Math.max(0, luck.length - 1 - Math.max(0, age) / Series.DAY)];
      rates[i] /=
          (float) (Double.isFinite(own) ? Math.exp(Math.max(-most, Math.min(most, own))) : 1);
    }
    return new Tier(week.bucketSeconds(), week.capacity(), week.end(), rates, week.peerRates());
  }

  /** When ten minutes first reach that level. Null beyond two years. */
  public @Nullable Expectation reaching(double level, long now) {
    double seconds = secondsTo(level, now);
    if (!(seconds <= MAX_SECONDS)) {
      return null;
    }
    // A straight line through the same days is less steep at their end.
    double straight = growth / (1 + (1 - straightness) * growth * days / 2);
    double soonest =
        new LongTrend(week, growth * (1 + error), 0, 0, days).secondsTo(level / PEAK_ERROR, now);
    double latest =
        new LongTrend(week, straight * (1 - error), 0, 1, days).secondsTo(level * PEAK_ERROR, now);
    return new Expectation(
        now,
        now + Math.round(seconds),
        now + Math.round(Math.min(seconds, soonest)),
        now + Math.round(Math.max(seconds, latest)));
  }

  /** The busiest ten minutes of the week that ends at that time. */
  double peakAt(long second) {
    return lastWeek()
        .mapToDouble(
            end ->
                week.rateUntil(end) / factorAt(end) * factorAt(end + (second - end) / WEEK * WEEK))
        .max()
        .orElse(Double.NaN);
  }

  private double secondsTo(double level, long now) {
    return lastWeek()
        .mapToDouble(
            end -> {
              double due = secondAt(level / week.rateUntil(end) * factorAt(end));
              // Each ten minutes of the week come again only a week later.
              return end + WEEK * Math.max(1, Math.ceil((due - end) / WEEK)) - now;
            })
        .map(seconds -> Math.max(Scale.TEN_MINUTES, seconds))
        .min()
        .orElse(Double.NaN);
  }

  /** The ends of its ten minutes that had any load. */
  private LongStream lastWeek() {
    return LongStream.iterate(
            week.end(), end -> end > week.end() - WEEK, end -> end - week.bucketSeconds())
        .filter(end -> week.rateUntil(end) > 0);
  }

  /** The level at that time, as a multiple of the present one. */
  private double factorAt(long second) {
    double gain = growth * (double) (second - week.end()) / Series.DAY;
    return straightness < 1e-6
        ? Math.exp(gain)
        : Math.pow(Math.max(1e-3, 1 + straightness * gain), 1 / straightness);
  }

  private double secondAt(double factor) {
    double gain =
        straightness < 1e-6
            ? Math.log(factor)
            : (Math.pow(factor, straightness) - 1) / straightness;
    return (double) week.end() + gain / growth * Series.DAY;
  }
}
