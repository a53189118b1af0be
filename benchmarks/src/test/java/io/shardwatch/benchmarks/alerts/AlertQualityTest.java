package io.shardwatch.benchmarks.alerts;

import static io.shardwatch.benchmarks.alerts.Detector.SHARDWATCH;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.benchmarks.alerts.Case.Group;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The scenarios on four shards with a few seeds, held to the project's targets. */
@Tag("slow")
class AlertQualityTest {
  private static Scores scores;

  @BeforeAll
  static void run() throws IOException {
    // The benchmark plays the scenarios of weeks, and ForecasterTest has their shapes.
    List<Case> cases =
        Case.readAll(Path.of("scenarios")).stream()
            .filter(test -> test.scenario().duration().toDays() <= 14)
            .toList();
    Map<Boolean, List<Case>> byQuiet =
        cases.stream()
            .collect(Collectors.partitioningBy(test -> test.expect().group() == Group.QUIET));
    scores =
        new Scores(
            Stream.of(
                    AlertQuality.run(byQuiet.get(true), List.of(4), 1000, 1),
                    AlertQuality.run(byQuiet.get(false), List.of(4), 1000, 2))
                .flatMap(part -> part.runs().stream())
                .toList());
  }

  @Test
  void linearRampsAreForeseenEarlyAndDatedWell() {
    Scores ramps = scores.of(Group.LINEAR);
    assertThat(ramps.lead(0, SHARDWATCH)).isGreaterThanOrEqualTo(0.25);
    assertThat(ramps.lead(0.5, SHARDWATCH)).isGreaterThanOrEqualTo(0.5);
    assertThat(ramps.forecastWithinAFactorOfTwo()).isGreaterThanOrEqualTo(0.8);
  }

  /**
   * Twenty runs pin the share only to a tenth. A straight line dates about a fifth of them well.
   */
  @Test
  void mostExponentialRampsAreDatedWellToo() throws IOException {
    List<Case> ramps =
        Case.readAll(Path.of("scenarios")).stream()
            .filter(
                test ->
                    test.name().equals("exponential-4h") || test.name().equals("exponential-3d"))
            .toList();

    assertThat(AlertQuality.run(ramps, List.of(4), 1000, 10).forecastWithinAFactorOfTwo())
        .isGreaterThanOrEqualTo(0.6);
  }

  @Test
  void otherRampsAreForeseenToo() {
    assertThat(scores.of(Group.EXPONENTIAL).lead(0.5, SHARDWATCH)).isGreaterThanOrEqualTo(0.2);
    assertThat(scores.of(Group.OTHER_RAMP).recall(SHARDWATCH)).isEqualTo(1);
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
