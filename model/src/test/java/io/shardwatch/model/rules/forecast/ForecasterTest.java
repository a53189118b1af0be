package io.shardwatch.model.rules.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.shardwatch.model.Strictness;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Rates are by the minute. Both lines are at 200 while the peers take 100. */
class ForecasterTest {
  private static final int DAY = 1440;
  private static final Line SKEW = new Line.Skew(2, 50);
  private static final Line CAPACITY = new Line.Capacity(200);
  private static final IntToDoubleFunction LEVEL = minute -> 100;

  @Test
  void aSteadyRiseIsDatedWhereItMeetsTheLine() {
    Forecast forecast = forecast(90, SKEW, minute -> 100 + 2 * after(60, minute));

    assertThat(forecast.sure()).isTrue();
    assertThat(forecast.course()).isEqualTo(Forecast.Course.STEADY);
    assertThat(forecast.trendSeconds()).isBetween(20 * 60L, 33 * 60L);
    assertThat(forecast.expectation().at()).isCloseTo(110 * 60, within(300L));
  }

  /** A straight line through its last hour would give it over two more. */
  @Test
  void acceleratingGrowthIsDatedByItsCurve() {
    Forecast forecast =
        forecast(
            260, SKEW, minute -> 100 + 100 * Math.expm1(after(120, minute) / 66) / Math.expm1(3));

    assertThat(forecast.course()).isEqualTo(Forecast.Course.ACCELERATING);
    assertThat(forecast.expectation().at() - 260 * 60).isCloseTo(58 * 60, withinPercentage(25));
  }

  @Test
  void aRiseAtNightIsDatedForTheMorningThatTakesItOverTheLine() {
    Forecast forecast =
        forecast(4 * DAY + 480, CAPACITY, minute -> morning(minute) + after(4 * DAY, minute) / 12);

    assertThat(forecast.expectation().at() / 60 - 4 * DAY).isBetween(620L, 670L);
  }

  @Test
  void aDailyPeakThatCreepsUpIsForecastDaysAhead() {
    // An hour's job grows by 8 writes/s a night, and reaches the line on day 15.
    Forecast forecast =
        forecast(
            11 * DAY + 600,
            SKEW,
            minute -> 100 + (minute % DAY / 60 == 2 ? 20 + 8 * after(5, minute / DAY) : 0));

    assertThat(forecast.course()).isEqualTo(Forecast.Course.DAILY_PEAK);
    assertThat(forecast.sure()).isTrue();
    assertThat(forecast.expectation().at() / 60.0 / DAY).isCloseTo(15, within(1.1));
  }

  @Test
  void aRiseIsUnsureUntilItOutgrowsThoseThatCameToNothing() {
    IntToDoubleFunction rate =
        minute -> 100 + swell(minute, DAY + 200, 300, 70) + after(3 * DAY + 700, minute) / 2;

    assertThat(forecast(3 * DAY + 700 + 90, SKEW, rate).sure()).isFalse();
    assertThat(forecast(3 * DAY + 700 + 140, SKEW, rate).sure()).isTrue();
  }

  @Test
  void aRiseThatEndedHotIsNoReasonToDoubtTheNext() {
    IntToDoubleFunction rate =
        minute -> 100 + swell(minute, DAY + 200, 300, 130) + after(3 * DAY + 700, minute) / 2;

    assertThat(forecast(3 * DAY + 700 + 90, SKEW, rate).sure()).isTrue();
  }

  @Test
  void aDayThatWasNotSeenIsNotADayWithoutAMorning() {
    IntToDoubleFunction rate =
        minute -> minute > 3 * DAY && minute < 7 * DAY ? Double.NaN : morning(minute);

    assertThat(outlook(7 * DAY + 650, CAPACITY, rate, LEVEL)).isInstanceOf(NoTrend.class);
  }

  @Test
  void aBusyDayThatComesEveryWeekIsNoTrend() {
    IntToDoubleFunction saturdays =
        minute -> 100 + swell(minute % (7 * DAY), 5 * DAY + 480, 720, 80);

    assertThat(outlook(5 * DAY + 780, CAPACITY, saturdays, LEVEL)).isInstanceOf(Forecast.class);
    assertThat(outlook(12 * DAY + 780, CAPACITY, saturdays, LEVEL)).isInstanceOf(NoTrend.class);
    assertThat(outlook(26 * DAY + 780, CAPACITY, saturdays, LEVEL)).isInstanceOf(NoTrend.class);
  }

  static Stream<Arguments> withoutATrend() {
    return Stream.of(
        row(NoTrend.TOO_LITTLE_HISTORY, 4, SKEW, minute -> 100 + 20 * minute),
        row(NoTrend.NO_STEADY_RISE, 90, SKEW, LEVEL),
        row(NoTrend.NO_STEADY_RISE, 90, SKEW, minute -> 190 - minute),
        row(NoTrend.NO_STEADY_RISE, 3 * DAY + 660, CAPACITY, ForecasterTest::morning),
        row(
            NoTrend.WITHIN_USUAL_WANDER,
            165,
            SKEW,
            minute -> 100 + 20 * Math.sin(minute * Math.PI / 40)),
        row(NoTrend.TOO_FAR_OFF, 180, SKEW, minute -> 100 + after(160, minute) / 2),
        arguments(
            NoTrend.PEERS_KEEP_UP,
            74,
            SKEW,
            (IntToDoubleFunction) minute -> 10 + 1.5 * after(60, minute),
            (IntToDoubleFunction) minute -> 10 + after(60, minute)),
        row(NoTrend.DAILY_PATTERN, DAY + 660, CAPACITY, ForecasterTest::morning),
        row(NoTrend.A_STEP, 150, SKEW, minute -> minute < 100 ? 100 : 150 + after(100, minute) / 3),
        row(
            NoTrend.A_BURST,
            2 * DAY + 909,
            SKEW,
            minute -> 100 + swell(minute, DAY, 20, 70) + swell(minute, 2 * DAY + 900, 20, 70)),
        row(
            NoTrend.BACK_TO_USUAL,
            2 * DAY + 960,
            CAPACITY,
            minute ->
                minute < 2 * DAY + 700 ? 150 : Math.min(150, 2.5 * after(2 * DAY + 900, minute))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void withoutATrend(
      NoTrend reason, int minutes, Line line, IntToDoubleFunction rate, IntToDoubleFunction peers) {
    assertThat(outlook(minutes, line, rate, peers)).isEqualTo(reason);
  }

  private static Arguments row(NoTrend reason, int minutes, Line line, IntToDoubleFunction rate) {
    return arguments(reason, minutes, line, rate, LEVEL);
  }

  private static double after(int start, int minute) {
    return Math.max(0, minute - start);
  }

  /** Straight up to that height and straight down again. */
  private static double swell(int minute, int start, int minutes, double height) {
    return height * Math.max(0, 1 - Math.abs(2.0 * (minute - start) / minutes - 1));
  }

  /** From 80 to 170 between ten and eleven each day, and back at three. */
  private static double morning(int minute) {
    int ofDay = minute % DAY;
    return ofDay > 900 ? 80 : 80 + 1.5 * Math.min(60, after(600, ofDay));
  }

  private static Forecast forecast(int minutes, Line line, IntToDoubleFunction rate) {
    Outlook outlook = outlook(minutes, line, rate, LEVEL);
    assertThat(outlook).isInstanceOf(Forecast.class);
    return (Forecast) outlook;
  }

  private static Outlook outlook(
      int minutes, Line line, IntToDoubleFunction rate, IntToDoubleFunction peers) {
    LoadHistory history = LoadHistory.EMPTY;
    for (int minute = 1; minute <= minutes; minute++) {
      history = history.plus(60L * minute, rate.applyAsDouble(minute), peers.applyAsDouble(minute));
    }
    return new Forecaster(
            ForecastLimits.DEFAULT,
            new LongViews().of("a", history, line),
            List::of,
            false,
            Strictness.TO_FIRE)
        .outlook(60L * minutes);
  }
}
