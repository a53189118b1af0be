package io.shardwatch.model.rules.recurrence;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.facts.load.Metric;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecurrenceTest {
  private static final long MONDAY = Instant.parse("2027-01-04T00:00:00Z").getEpochSecond();
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;

  @Test
  void aNightlyJobAcrossMidnightHasItsTimeLengthAndHeight() {
    Recurrence pattern =
        of(
            IntStream.range(0, 5)
                .mapToObj(day -> spell(day * DAY - 300 + day % 2 * 600, 900 + day % 2 * 10)));

    assertThat(pattern.schedule()).isEqualTo(new Schedule.Daily(DAY - 300, 1500, 5, 5, List.of()));
    assertThat(pattern)
        .extracting(
            Recurrence::usualSeconds,
            Recurrence::usualPeak,
            Recurrence::highestPeak,
            Recurrence::growth)
        .containsExactly(1200L, 900.0, 910.0, 0.0);
  }

  @ParameterizedTest
  @CsvSource({"12,0", "19,5"})
  void weekdaysAreNamedOnlyOnceTwoWeekendsHavePassed(int days, int named) {
    Recurrence pattern =
        of(
            IntStream.range(0, days)
                .filter(day -> day % 7 < 5)
                .mapToObj(day -> spell(day * DAY + 9 * HOUR, 500)));

    assertThat(((Schedule.Daily) pattern.schedule()).weekdays())
        .isEqualTo(List.of(DayOfWeek.values()).subList(0, named));
  }

  @Test
  void theNextSpellIsDueByTheScheduleAndNeverWithoutOne() {
    assertThat(
            of(IntStream.range(0, 5).mapToObj(day -> spell(day * DAY + HOUR + day * 60, 500)))
                .nextDue())
        .isEqualTo(MONDAY + 5 * DAY + HOUR);
    assertThat(
            of(IntStream.range(0, 19)
                    .filter(day -> day % 7 < 5)
                    .mapToObj(day -> spell(day * DAY + HOUR, 500)))
                .nextDue())
        .as("after a Friday")
        .isEqualTo(MONDAY + 21 * DAY + HOUR);
    assertThat(of(IntStream.range(0, 9).mapToObj(i -> spell(i * 5 * HOUR, 500))).nextDue())
        .isEqualTo(MONDAY + 45 * HOUR);
    assertThat(of(IntStream.of(0, 7, 31).mapToObj(hour -> spell(hour * HOUR, 500))).nextDue())
        .isNull();
  }

  @Test
  void aWeeklyJobHasItsDay() {
    Recurrence pattern = of(IntStream.of(6, 13, 20).mapToObj(day -> spell(day * DAY + HOUR, 500)));

    assertThat(pattern.schedule())
        .isEqualTo(new Schedule.Daily(HOUR, HOUR + 1200, 3, 3, List.of(DayOfWeek.SUNDAY)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 12, 31})
  void aJobOnATimerHasItsInterval(int hours) {
    assertThat(of(IntStream.range(0, 9).mapToObj(i -> spell(i * hours * HOUR, 500))).schedule())
        .isEqualTo(new Schedule.Every(hours * HOUR));
  }

  @Test
  void growthIsTheSlopeOfTheDailyPeakWhateverOneWildDayDoes() {
    assertThat(
            of(IntStream.range(0, 12)
                    .mapToObj(day -> spell(day * DAY, day == 5 ? 5000 : 500 + 20 * day)))
                .growth())
        .isEqualTo(20);
    assertThat(
            of(IntStream.range(0, 3).mapToObj(day -> spell(day * DAY, 500 + 100 * day))).growth())
        .as("too few days")
        .isNull();
  }

  @Test
  void twoSpellsOrAFewFarApartOrOnesLongAgoAreNoPattern() {
    assertThat(of(Stream.of(spell(0, 500), spell(DAY, 500)))).isNull();
    assertThat(
            of(
                Stream.of(
                    spell(0, 500),
                    spell(3 * DAY + 8 * HOUR, 500),
                    spell(8 * DAY + 17 * HOUR, 500))))
        .isNull();
    assertThat(of(IntStream.of(0, 1, 2, 3, 20).mapToObj(day -> spell(day * DAY, 500)))).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8, 30})
  void randomSpellsSeldomShowAScheduleOrGrowth(int count) {
    var random = new SplittableRandom(count);
    List<Recurrence> patterns =
        Stream.generate(
                () ->
                    of(
                        random
                            .longs(count, 0, 7 * DAY)
                            .sorted()
                            .mapToObj(at -> spell(at, random.nextDouble(400, 900)))))
            .limit(400)
            .filter(Objects::nonNull)
            .toList();

    assertThat(patterns).hasSizeGreaterThan(200);
    assertThat(patterns)
        .filteredOn(pattern -> !(pattern.schedule() instanceof Schedule.Irregular))
        .hasSizeLessThan(20);
    assertThat(patterns).filteredOn(Recurrence::isGrowing).hasSizeLessThan(20);
  }

  private static Recurrence of(Stream<Spell> spells) {
    return Recurrence.of(spells.toList(), null);
  }

  private static Spell spell(long after, double peak) {
    return new Spell(MONDAY + after, MONDAY + after + 1200, 1200, peak, "db.c", Metric.WRITES);
  }
}
