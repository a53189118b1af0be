package io.shardwatch.benchmarks.alerts;

import static io.shardwatch.benchmarks.alerts.Detector.SHARDWATCH;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.benchmarks.alerts.Case.Group;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every scenario on four shards with a few seeds, held to the project's targets. */
@Tag("slow")
class AlertQualityTest {
  private static Scores scores;

  @BeforeAll
  static void run() throws IOException {
    scores = AlertQuality.run(Case.readAll(Path.of("scenarios")), List.of(4), 1000, 2);
  }

  @Test
  void linearRampsAreForeseenEarlyAndDatedWell() {
    Scores ramps = scores.of(Group.LINEAR);
    assertThat(ramps.lead(0, SHARDWATCH)).isGreaterThanOrEqualTo(0.25);
    assertThat(ramps.lead(0.5, SHARDWATCH)).isGreaterThanOrEqualTo(0.5);
    assertThat(ramps.forecastWithinAFactorOfTwo()).isGreaterThanOrEqualTo(0.8);
  }

  /** Two runs of each are too few to judge a share by. */
  @Test
  void exponentialRampsAreDatedWellToo() throws IOException {
    List<Case> ramps =
        Case.readAll(Path.of("scenarios")).stream()
            .filter(
                test ->
                    test.name().equals("exponential-4h") || test.name().equals("exponential-3d"))
            .toList();

    assertThat(AlertQuality.run(ramps, List.of(4), 1000, 10).forecastWithinAFactorOfTwo())
        .isGreaterThanOrEqualTo(0.7);
  }

  @Test
  void otherRampsAreForeseenToo() {
    assertThat(scores.of(Group.EXPONENTIAL).lead(0.5, SHARDWATCH)).isGreaterThanOrEqualTo(0.2);
    assertThat(scores.of(Group.OTHER_RAMP).recall(SHARDWATCH)).isEqualTo(1);
  }

  @Test
  @Tag("full")
  void aTenantsSketchedWritesWarnEarlierThanItsShardsCounts() throws IOException {
    Case events =
        Case.readAll(Path.of("scenarios")).stream()
            .filter(test -> test.name().equals("tenant-beside-a-noisy-neighbour"))
            .findFirst()
            .orElseThrow();
    var counts = new Case(events.name(), events.scenario(), events.expect(), null, true);

    double byTenant = AlertQuality.run(List.of(events), List.of(4), 1000, 12).lead(0.5, SHARDWATCH);
    double byShard = AlertQuality.run(List.of(counts), List.of(4), 1000, 12).lead(0.5, SHARDWATCH);

    System.out.printf("Median lead: %.2f by tenant, %.2f by shard%n", byTenant, byShard);
    assertThat(byTenant).isGreaterThan(0.6).isGreaterThan(1.3 * byShard);
  }

  @Test
  void stepsAndBadKeysAreCaughtInMinutes() {
    assertThat(scores.of(Group.STEP).quantile(1, Outcome::delay)).isLessThanOrEqualTo(240);
    assertThat(scores.of(Group.KEY).quantile(1, Outcome::delay)).isLessThanOrEqualTo(300);
    assertThat(scores.of(Group.JUMBO).quantile(1, Outcome::delay)).isLessThanOrEqualTo(3600);
  }

  @Test
  void theFirstAlertNamesTheRightCause() {
    assertThat(scores.withACause().share(Outcome::diagnosedRightly)).isGreaterThanOrEqualTo(0.95);
  }

  /** It is a twentieth of the inserts, which one minute's sample shows only by luck. */
  @Test
  @Tag("full")
  void aSmallEdgeIsMostlyNamedOnFortyShardsToo() throws IOException {
    List<Case> edge =
        Case.readAll(Path.of("scenarios")).stream()
            .filter(test -> test.name().equals("big-tenant-edge-heats-a-shard"))
            .toList();

    assertThat(AlertQuality.run(edge, List.of(40), 500, 40).share(Outcome::diagnosedRightly))
        .isGreaterThanOrEqualTo(0.9);
  }

  @Test
  void quietWorkloadsRaiseAtMostOneWarningAWeekWhereThePlainRulesRaiseMany() {
    Scores quiet = scores.of(Group.QUIET);
    assertThat(quiet.falseWarnings(SHARDWATCH) / quiet.weeks()).isLessThanOrEqualTo(1);
    assertThat(quiet.where(run -> !run.test().countsOnly()).falseWarnings(SHARDWATCH)).isZero();
    assertThat(quiet.falseWarnings(Detector.THRESHOLD) / quiet.weeks()).isGreaterThan(10);
  }
}
