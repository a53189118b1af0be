package io.shardwatch.model.rules.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.shardwatch.model.Strictness;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.bson.BsonInt32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Rates are by the minute. Both lines are at 200 while the peers take 100. */
class ForecasterTest {
  private static final int DAY = 1440;
  private static final Line SKEW = new Line.Skew(2, 50);
  private static final Line CAPACITY = new Line.Capacity(200);
  private static final IntToDoubleFunction LEVEL = minute -> 100;
  private static final Source TENANT = new Source("tenant", KeyValue.of(new BsonInt32(7)));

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
    Forecast forecast = forecast(11 * DAY + 600, SKEW, ForecasterTest::withAGrowingJob);

    assertThat(forecast.course()).isEqualTo(Forecast.Course.DAILY_PEAK);
    assertThat(forecast.sure()).isTrue();
    assertThat(forecast.expectation().at() / 60.0 / DAY).isCloseTo(15, within(1.1));
  }

  @Test
  void growthOfMonthsUnderADailyShapeIsDatedForThePeakThatCrosses() {
    // The mornings reach 200 on day 75.
    Forecast forecast =
        forecast(60 * DAY, CAPACITY, minute -> morning(minute) + 0.4 * minute / DAY);

    assertThat(forecast.sure()).isTrue();
    assertThat(forecast.expectation().at() / 60.0 / DAY).isCloseTo(75, within(3.0));
  }

  @Test
  void aRiseMustOutgrowThoseThatCameToNothingAtThatHour() {
    IntToDoubleFunction rate =
        minute -> 100 + swell(minute, DAY + 640, 300, 70) + after(3 * DAY + 700, minute) / 2;

    assertThat(outlook(3 * DAY + 700 + 90, SKEW, rate, LEVEL))
        .isEqualTo(NoTrend.USUAL_FOR_THE_HOUR);
    assertThat(outlook(3 * DAY + 700 + 180, SKEW, rate, LEVEL)).isInstanceOf(Forecast.class);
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
        minute -> 100 + swell(minute, DAY + 640, 300, 130) + after(3 * DAY + 700, minute) / 2;

    assertThat(forecast(3 * DAY + 700 + 90, SKEW, rate).sure()).isTrue();
  }

  @Test
  void aDayThatWasNotSeenIsNotADayWithoutAMorning() {
    IntToDoubleFunction rate =
        minute -> minute > 3 * DAY && minute < 7 * DAY ? Double.NaN : morning(minute);

    assertThat(outlook(7 * DAY + 650, CAPACITY, rate, LEVEL)).isInstanceOf(NoTrend.class);
  }

  @Test
  void aHoleInARiseDoesNotHideIt() {
    Forecast forecast =
        forecast(
            600, SKEW, minute -> minute / 5 == 110 ? Double.NaN : 100 + after(360, minute) / 4);

    assertThat(forecast.expectation().at()).isCloseTo(760 * 60, within(1200L));
  }

  @Test
  void aBusyDayThatComesEveryWeekIsNoTrend() {
    IntToDoubleFunction saturdays =
        minute -> 100 + swell(minute % (7 * DAY), 5 * DAY + 480, 720, 80);

    assertThat(outlook(5 * DAY + 780, CAPACITY, saturdays, LEVEL)).isInstanceOf(Forecast.class);
    assertThat(outlook(12 * DAY + 780, CAPACITY, saturdays, LEVEL)).isInstanceOf(NoTrend.class);
    assertThat(outlook(26 * DAY + 780, CAPACITY, saturdays, LEVEL)).isInstanceOf(NoTrend.class);
  }

  @Test
  void aTenantsRiseShowsLongBeforeItStandsOutOfItsShardsNoise() {
    IntToDoubleFunction tenant = minute -> 5 + after(DAY, minute) / 3;
    IntToDoubleFunction shard =
        minute -> tenant.applyAsDouble(minute) + 95 + 30 * Math.sin(minute / 9.0);

    assertThat(outlook(DAY + 90, SKEW, shard, LEVEL)).isInstanceOf(NoTrend.class);
    assertThat(outlook(DAY + 90, SKEW, shard, LEVEL, tenant))
        .isInstanceOfSatisfying(
            Forecast.class,
            forecast -> {
              assertThat(forecast.source()).isEqualTo(TENANT);
              assertThat(forecast.sure()).isTrue();
            });
  }

  @Test
  void aTenantThatGrowsAlongWithTheWholeClusterNearsOnlyACapacity() {
    IntToDoubleFunction all = minute -> 100 + after(60, minute);
    IntToDoubleFunction tenant = minute -> all.applyAsDouble(minute) * 0.8;

    assertThat(outlook(120, SKEW, all, all, tenant)).isEqualTo(NoTrend.NOT_RISING);
    assertThat(outlook(120, CAPACITY, all, all, tenant)).isInstanceOf(Forecast.class);
  }

  @ParameterizedTest
  @CsvSource({"103, false", "160, true"})
  void aNewShardIsForecastOnlyOnceItIsWellPastItsPeers(int minutes, boolean forecast) {
    assertThat(ofARiseFromZero(minutes, SKEW, true) instanceof Forecast).isEqualTo(forecast);
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, true"})
  void aRiseToThePeersLevelNearsACapacityUnlessTheShardIsNew(boolean isNew, boolean forecast) {
    assertThat(ofARiseFromZero(95, new Line.Capacity(150), isNew) instanceof Forecast)
        .isEqualTo(forecast);
  }

  @Test
  void aDailyPeakThatIsOverTheLineAlreadyIsNotForecastAgain() {
    assertThat(outlook(17 * DAY + 600, SKEW, ForecasterTest::withAGrowingJob, LEVEL))
        .isInstanceOf(NoTrend.class);
  }

  static Stream<Arguments> withoutATrend() {
    return Stream.of(
        row(NoTrend.TOO_LITTLE_HISTORY, 7, SKEW, minute -> 100 + 10 * minute),
        row(NoTrend.NOT_RISING, 90, SKEW, LEVEL),
        row(NoTrend.NOT_RISING, 90, SKEW, minute -> 190 - minute),
        row(NoTrend.NOT_RISING, 3 * DAY + 660, CAPACITY, ForecasterTest::morning),
        row(NoTrend.NOT_RISING, DAY + 660, CAPACITY, ForecasterTest::morning),
        arguments(
            NoTrend.NOT_RISING,
            74,
            SKEW,
            (IntToDoubleFunction) minute -> 10 + after(60, minute),
            (IntToDoubleFunction) minute -> 10 + after(60, minute)),
        arguments(
            NoTrend.PEERS_KEEP_UP,
            74,
            SKEW,
            (IntToDoubleFunction) minute -> 10 + 1.5 * after(60, minute),
            (IntToDoubleFunction) minute -> 10 + after(60, minute)),
        row(
            NoTrend.USUAL_FOR_THE_HOUR,
            2 * DAY + 909,
            SKEW,
            minute -> 100 + swell(minute, DAY, 20, 70) + swell(minute, 2 * DAY + 900, 20, 70)),
        row(NoTrend.NOT_STEADY, 110, SKEW, minute -> minute < 100 ? 100 : 150),
        row(NoTrend.NOT_STEADY, 94, SKEW, minute -> 100 + 10 * after(90, minute)),
        row(NoTrend.PEERS_KEEP_UP, 90, SKEW, minute -> 30 + 2 * after(60, minute)),
        row(NoTrend.WITHIN_NOISE, 8, SKEW, minute -> 100 + 4 * minute + (minute % 2 == 0 ? 20 : 0)),
        row(
            NoTrend.TOO_FAR_OFF,
            180,
            new Line.Capacity(1000),
            minute -> 100 + 4 * after(150, minute)),
        row(
            NoTrend.USUAL_FOR_THE_HOUR,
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

  /** The slope alone takes it to the line at minute 250. */
  @Test
  void aStepIsNotTakenForThePaceOfTheSlopeAfterIt() {
    Forecast forecast =
        forecast(150, SKEW, minute -> minute < 100 ? 100 : 150 + after(100, minute) / 3);

    assertThat(forecast.expectation().at() / 60 - 150).isBetween(50L, 200L);
  }

  @Test
  void neitherWanderNorASlowRiseFarFromTheLineHasAForecast() {
    assertThat(outlook(165, SKEW, minute -> 100 + 20 * Math.sin(minute * Math.PI / 40), LEVEL))
        .isInstanceOf(NoTrend.class);
    assertThat(outlook(180, SKEW, minute -> 100 + after(160, minute) / 2, LEVEL))
        .isInstanceOf(NoTrend.class);
  }

  @Test
  void whatIsKeptFromTheMinuteBeforeChangesNoClimb() {
    var random = new SplittableRandom(1);
    LoadHistory history = LoadHistory.EMPTY;
    Trends kept = null;
    for (int minute = 1; minute <= 3 * DAY; minute++) {
      history = history.plus(60L * minute, morning(minute) + random.nextDouble(20), 100);
      kept = Trends.of(history, SKEW, kept);

      assertThat(kept.climbs()).isEqualTo(Trends.of(history, SKEW, null).climbs());
    }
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

  /** An hour's job grows by 8 writes/s a night, and reaches the line on day 15. */
  private static double withAGrowingJob(int minute) {
    return 100 + (minute % DAY / 60 == 2 ? 20 + 8 * after(5, minute / DAY) : 0);
  }

  private static Outlook ofARiseFromZero(int minutes, Line line, boolean isNew) {
    LoadHistory history = historyOf(minutes, minute -> minute, LEVEL);
    return new Forecaster(
            ForecastLimits.DEFAULT,
            history,
            line,
            Trends.of(history, line, null),
            isNew,
            Strictness.TO_FIRE)
        .outlook(List.of());
  }

  private static Forecast forecast(int minutes, Line line, IntToDoubleFunction rate) {
    Outlook outlook = outlook(minutes, line, rate, LEVEL);
    assertThat(outlook).isInstanceOf(Forecast.class);
    return (Forecast) outlook;
  }

  /**
   * @param tenants each is on this shard alone
   */
  private static Outlook outlook(
      int minutes,
      Line line,
      IntToDoubleFunction rate,
      IntToDoubleFunction peers,
      IntToDoubleFunction... tenants) {
    LoadHistory history = historyOf(minutes, rate, peers);
    return new Forecaster(
            ForecastLimits.DEFAULT,
            history,
            line,
            Trends.of(history, line, null),
            false,
            Strictness.TO_FIRE)
        .outlook(
            Stream.of(tenants)
                .map(
                    its ->
                        new Forecaster.Part(
                            TENANT, Trends.of(historyOf(minutes, its, minute -> 0), null), 1, 1))
                .toList());
  }

  private static LoadHistory historyOf(
      int minutes, IntToDoubleFunction rate, IntToDoubleFunction peers) {
    LoadHistory history = LoadHistory.EMPTY;
    for (int minute = 1; minute <= minutes; minute++) {
      history = history.plus(60L * minute, rate.applyAsDouble(minute), peers.applyAsDouble(minute));
    }
    return history;
  }
}
