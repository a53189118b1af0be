package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateReplayTest {
  private static final long START = ModelCluster.START;
  private static final double HOLE = Double.NaN;

  @Test
  void itSaysWhatTheJudgeSaysOfTheSameLoad() {
    var cluster = new ModelCluster(1, "", "");
    ModelCollection orders = cluster.sharded("db.orders", "{k: 1}");
    IntToDoubleFunction second = minute -> minute < 50 ? 30 + 2 * Math.max(0, minute - 20) : 30;
    for (int minute = 0; minute < 60; minute++) {
      orders.flows.clear();
      orders.writes(30, 0, 1000).writes(second.applyAsDouble(minute), 1000, 2000);
      cluster.play(60);
    }

    RateReplay.Result result =
        replay(60, 60, minute -> new double[] {30, second.applyAsDouble(minute)});

    assertThat(changes(result.alerts())).hasSize(4).isEqualTo(changes(cluster.published()));
    assertThat(result.peaks().get("shard1").peak()).isEqualTo(88);
    assertThat(result.peaks().get("shard1").peakAt()).isEqualTo(START + 50 * 60);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 15, 60, 300, 3600})
  void theStepDoesNotChangeWhenAnHourOfHeatFires(int step) {
    RateReplay.Result result =
        replay(
            step, 4 * 3600 / step, row -> new double[] {100, row * step / 3600 == 1 ? 400 : 100});

    assertThat(changes(result.alerts()))
        .hasSize(2)
        .first()
        .asString()
        .matches("FIRED HOT_SHARD shard1 37[45]0");
    assertThat(result.holes()).isZero();
  }

  @Test
  void aHoleNeitherResolvesAnAlertNorMakesThePeersLookHot() {
    RateReplay.Result result =
        replay(60, 120, row -> new double[] {100, 100, 5, row < 30 || row >= 90 ? 400 : HOLE});

    assertThat(changes(result.alerts())).containsExactly("FIRED HOT_SHARD shard3 180");
    assertThat(result.holes()).isOne();
    assertThat(result.holeSeconds()).isEqualTo(3600);
  }

  @Test
  void missingRowsAreAHoleAndALongerStepIsNot() {
    List<RateSeries.Row> rows =
        IntStream.concat(
                IntStream.of(0, 10, 20, 30, 40),
                IntStream.range(50, 200).filter(minute -> minute / 10 != 10))
            .mapToObj(minute -> new RateSeries.Row(START + 60L * minute, new double[] {1}))
            .toList();

    RateReplay.Result result =
        RateReplay.of(new RateSeries(List.of("a"), rows), RuleSettings.DEFAULT);

    assertThat(result.holeSeconds()).isEqualTo(600);
  }

  @Test
  void aColumnThatStartsLateOrEndsEarlyIsAShardThatCameOrWent() {
    RateReplay.Result result =
        replay(
            600,
            36,
            row ->
                new double[] {
                  100, 100, row < 12 ? 400 : HOLE, row < 24 ? HOLE : 1, row < 24 ? HOLE : 1
                });

    assertThat(result.holes()).isZero();
    assertThat(result.alerts()).extracting(Alert::subject).containsExactly("shard2", "shard2");
    assertThat(result.alerts().get(1).outcome().reason()).isEqualTo(Outcome.Reason.GONE);
  }

  @Test
  void aRiseInSeverityIsAMilestoneAndAFallIsNot() {
    RateReplay.Result result = replay(600, 3, row -> new double[] {100, row == 1 ? 2000 : 400});

    assertThat(result.alerts()).hasSize(3);
    assertThat(Alert.milestonesOf(result.alerts()))
        .extracting(alert -> alert.finding().severity())
        .containsExactly(Severity.WARNING, Severity.CRITICAL);
  }

  private static RateReplay.Result replay(int step, int rows, IntFunction<double[]> rates) {
    return RateReplay.of(
        new RateSeries(
            IntStream.range(0, rates.apply(0).length).mapToObj(i -> "shard" + i).toList(),
            IntStream.range(0, rows)
                .mapToObj(row -> new RateSeries.Row(START + (long) step * row, rates.apply(row)))
                .toList()),
        RuleSettings.DEFAULT);
  }

  private static List<String> changes(List<Alert> alerts) {
    return Alert.milestonesOf(alerts).stream()
        .map(
            alert ->
                alert.change()
                    + " "
                    + alert.kind()
                    + " "
                    + alert.subject()
                    + " "
                    + (alert.at() - START))
        .toList();
  }
}
