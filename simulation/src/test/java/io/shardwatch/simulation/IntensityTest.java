package io.shardwatch.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.BadInputException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IntensityTest {
  private static final int DAY = 1440;

  @Test
  void eachDayOfTheWeekHasItsFactor() {
    double[] rates = minutes("week: [1, 1, 1, 1, 1, 0.5, 0.25]", 1);

    assertThat(rates[4 * DAY]).isCloseTo(1000, withinPercentage(3));
    assertThat(rates[5 * DAY]).isCloseTo(500, withinPercentage(3));
    assertThat(rates[13 * DAY]).isCloseTo(250, withinPercentage(3));
  }

  @Test
  void aBatchJobComesEachNightAroundItsTime() {
    double[] rates = minutes("episodes: [{every: 1d, at: 2h, late: 30m, lasts: 1h, times: 3}]", 1);

    List<Integer> busy = where(rates, 2000, 4000);
    assertThat(busy.stream().map(minute -> minute / DAY).distinct()).hasSize(14);
    assertThat(busy).allSatisfy(minute -> assertThat(minute % DAY).isBetween(120, 240));
  }

  @Test
  void anOutageStrikesAllShardsAtOnceOnlyIfAskedTo() {
    String shared = "episodes: [{every: 1d, lasts: 30m, times: 0, together: true}]";
    String own = "episodes: [{every: 1d, lasts: 30m, times: 0}]";

    assertThat(where(minutes(shared, 1), 0, 0))
        .hasSizeBetween(13 * 15, 15 * 45)
        .isEqualTo(where(minutes(shared, 2), 0, 0));
    assertThat(where(minutes(own, 1), 0, 0)).isNotEqualTo(where(minutes(own, 2), 0, 0));
  }

  @Test
  void anEpisodeWithoutAPeriodIsRefused() {
    assertThatThrownBy(() -> minutes("episodes: [{lasts: 30m}]", 1))
        .rootCause()
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("'every'");
  }

  private static List<Integer> where(double[] rates, double least, double most) {
    return IntStream.range(0, rates.length)
        .filter(minute -> rates[minute] >= least && rates[minute] <= most)
        .boxed()
        .toList();
  }

  private static double[] minutes(String fields, long shardSeed) {
    Scenario.Flow flow =
        Scenario.parse("collections: [{name: a.b, writes: [{rate: 1000, " + fields + "}]}]")
            .collections()
            .get(0)
            .writes()
            .get(0);
    var intensity = new Intensity(flow, 1, 7, new SplittableRandom(shardSeed));
    return IntStream.range(0, 14 * DAY)
        .mapToDouble(minute -> intensity.next(60L * minute, 60) / 60.0)
        .toArray();
  }
}
