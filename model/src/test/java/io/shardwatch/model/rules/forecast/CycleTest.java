package io.shardwatch.model.rules.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CycleTest {
  private static final int PERIOD = 24;

  @Test
  void theShapeIsTakenOutAndTheTrendIsLeft() {
    Cycle cycle = cycleOf(5, i -> 0.01 * i + square(i));

    assertThat(cycle.at(5 * PERIOD + 3) - cycle.at(5 * PERIOD + 15)).isCloseTo(1, within(0.01));
    for (int i = 0; i < 5 * PERIOD; i++) {
      assertThat(cycle.residuals()[i]).isCloseTo(0.01 * i + 0.5, within(0.02));
    }
  }

  @Test
  void oneBurstAndOneHoleLeaveNoMark() {
    Cycle cycle = cycleOf(7, i -> i == 39 ? 3 : i >= 72 && i < 77 ? Double.NaN : square(i));

    assertThat(cycle.at(3) - cycle.at(15)).isCloseTo(1, within(0.06));
    assertThat(cycle.residuals()[39]).isGreaterThan(3);
    assertThat(cycle.residuals()[73]).isNaN();
  }

  @Test
  void noiseIsNotTakenForAShape() {
    var random = new SplittableRandom(1);

    assertThat(cycleOf(8, i -> random.nextGaussian()).peak()).isLessThan(0.2);
  }

  @Test
  void oneTurnIsNoCycle() {
    assertThat(cycleOf(1, CycleTest::square).peak()).isZero();
  }

  private static double square(int i) {
    return i % PERIOD < PERIOD / 2 ? 1 : 0;
  }

  private static Cycle cycleOf(int turns, IntToDoubleFunction value) {
    return Cycle.of(IntStream.range(0, turns * PERIOD).mapToDouble(value).toArray(), PERIOD, 1);
  }
}
