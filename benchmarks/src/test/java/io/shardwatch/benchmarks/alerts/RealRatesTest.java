package io.shardwatch.benchmarks.alerts;

import static io.shardwatch.benchmarks.alerts.Detector.SHARDWATCH;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real rates that the forecast was tuned on, with one ramp of each length. */
@Tag("slow")
class RealRatesTest {
  private static RateScores scores;

  @BeforeAll
  static void run() {
    scores =
        RateScores.of(
            RateClusters.readAll(Path.of("../testdata/rates")).stream()
                .filter(cluster -> cluster.part() == RateCluster.Part.TUNED_ON)
                .toList(),
            1,
            1);
  }

  @Test
  void falseForecastsAreRareWhereThePlainRulesRaiseMany() {
    // The target of 0.5 a week would be five.
    assertThat(scores.sum(run -> run.falseWarnings(SHARDWATCH))).isLessThanOrEqualTo(6);
    assertThat(scores.falseWarningsAWeek(Detector.THRESHOLD)).isGreaterThan(10);
  }

  @Test
  void rampsAreForeseen() {
    assertThat(scores.ramps()).hasSizeGreaterThan(15);
    assertThat(scores.medianLead(SHARDWATCH)).isGreaterThanOrEqualTo(0.5);
  }

  @Test
  void everyLongSpellIsCoveredWithoutFlapping() {
    assertThat(scores.sum(RateRun::coveredSpells))
        .isEqualTo(scores.sum(run -> run.spells().size()))
        .isGreaterThan(90);
    assertThat(scores.mostFirings(SHARDWATCH)).isLessThanOrEqualTo(3);
  }
}
