package io.shardwatch.benchmarks.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FigureTest {
  private static final Rounds BASELINE = new Rounds(List.of(100.0, 200.0, 400.0));
  private static final Rounds OURS = new Rounds(List.of(900.0, 2200.0, 4200.0));

  @ParameterizedTest
  @CsvSource({"9, met, true", "10, **rounds fall on both sides**, false", "12, **missed**, false"})
  void aTargetIsMetOnlyIfEveryPairOfRoundsMeetsIt(int target, String verdict, boolean met) {
    Figure figure = Figure.ratio("Rate", OURS, BASELINE, "/s").atLeast(target);
    assertThat(figure.row())
        .isEqualTo(
            "| Rate | 10.50×, from 9.00× to 11.00× (2,200 against 200/s) | at least %d.00× | %s |",
            target, verdict);
    assertThat(figure.isMet()).isEqualTo(met);
  }
}
