package io.shardwatch.benchmarks.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the forecast to the figures that the manual reports. */
@Tag("slow")
class RealRatesTest {
  private static final Path RATES = Path.of("../testdata/rates");

  @Test
  void onTheApplicationsAndTweetsRampsAreForeseenAndSpellsCoveredWithoutFlapping() {
    RateScores scores = RateScores.of(RateClusters.totalsTunedOn(RATES), false, 1, 1);

    assertThat(scores.unfulfilledAWeek()).isLessThanOrEqualTo(0.5);
    assertThat(scores.falseWarnings() / scores.weeks()).isLessThanOrEqualTo(0.5);
    assertThat(scores.ramps()).hasSizeGreaterThan(60);
    assertThat(scores.medianLead()).isGreaterThanOrEqualTo(0.5);
    assertThat(scores.sum(RateRun::coveredSpells))
        .isEqualTo(scores.sum(run -> run.heat().spellStarts().count()))
        .isGreaterThan(90);
    assertThat(scores.mostFirings()).isLessThanOrEqualTo(3);
  }

  @Test
  @Tag("full")
  void theSeriesThatWereHeldOutKeepTheirTargets() {
    RateScores scores = RateScores.of(RateClusters.totalsHeldOut(RATES), false, 1, 1);

    assertThat(scores.unfulfilledAWeek()).isLessThanOrEqualTo(0.5);
    assertThat(scores.falseWarnings() / scores.weeks()).isLessThanOrEqualTo(0.5);
    assertThat(scores.medianLead()).isGreaterThanOrEqualTo(0.5);
  }

  @ParameterizedTest
  @Tag("full")
  @CsvSource({"true, 2, 0.5", "false, 1.4, 0.24"})
  void onRealTenantsTheLeadIsAMultipleOfTheTunedRules(
      boolean byTenant, double times, double least) {
    RateScores scores =
        RateScores.of(
            RateClusters.ofTenants(RATES, List.of("huawei-1", "huawei-3"), 12, 1), byTenant, 1, 1);

    assertThat(scores.falseWarnings() / scores.weeks()).isLessThanOrEqualTo(0.5);
    assertThat(scores.mean(RateScores.RampRun::lead))
        .isGreaterThanOrEqualTo(least)
        .isGreaterThanOrEqualTo(times * scores.mean(RateScores.RampRun::ruleLead));
  }
}
