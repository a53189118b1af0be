package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.Labels;
import io.shardwatch.model.Strictness;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.facts.load.Source;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Mute;
import io.shardwatch.model.rules.forecast.Forecast;
import io.shardwatch.model.rules.forecast.ForecastLimits;
import io.shardwatch.model.rules.forecast.Forecaster;
import io.shardwatch.model.rules.forecast.Line;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.NoTrend;
import io.shardwatch.model.rules.forecast.Outlook;
import io.shardwatch.model.rules.forecast.Trends;
import io.shardwatch.model.testing.ModelCluster;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MutesTest {
  private static final long START = ModelCluster.START;
  private final ModelCluster cluster = ModelCluster.ofFour();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hot_key |       |        |           | hot_shard
                  | db.o* |        |           |
                  | db.x  |        |           | hot_key hot_shard
                  |       | shard1 |           |
                  |       | shard2 |           | hot_key hot_shard
                  |       |        | {k: 1500} |
                  |       |        | {k: 1501} | hot_key hot_shard
          hot_key |       | shard2 |           | hot_key hot_shard
          """)
  void aMuteCoversTheAlertsThatMatchAllOfItsParts(
      String kind, String collection, String shard, String tenant, String firing) {
    hot()
        .order(
            new Mute(
                    START,
                    START + 3600,
                    "import",
                    kind == null ? null : AlertKind.parse(kind),
                    collection,
                    shard,
                    tenant == null ? null : Source.parse(tenant))
                .order());

    assertThat(
            cluster.play(220).firing().stream()
                .map(alert -> Labels.of(alert.kind()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(Objects.toString(firing, ""));
  }

  @Test
  void itStartsAtItsTimeResolvesWhatFiresAndCanBeEndedEarly() {
    var mute = new Mute(START + 300, START + 9000, "import", null, "db.orders", null, null);
    hot().order(mute.order());

    assertThat(cluster.play(280).firing()).hasSize(3);
    assertThat(cluster.play(220).published())
        .filteredOn(alert -> alert.outcome() != null)
        .extracting(alert -> alert.outcome().reason())
        .hasSize(3)
        .containsOnly(Outcome.Reason.MUTED);
    cluster.order(mute.endedAt(START + 500).order());
    assertThat(cluster.play(200).firing()).hasSize(3);
    assertThat(cluster.view().mutes()).extracting(Mute::id).containsExactly(mute.id());
  }

  @Test
  void aMutedJobIsNoReasonToDoubtTheNextRiseAtItsHour() {
    LoadHistory history = LoadHistory.EMPTY;
    for (int minute = 1; minute <= 3 * 1440 + 790; minute++) {
      double job = minute > 1440 + 640 && minute <= 1440 + 940 ? 70 : 0;
      history =
          history.plus(60L * minute, 100 + job + Math.max(0, minute - 3 * 1440 - 700) / 2.0, 100);
    }
    var line = new Line.Skew(2, 50);
    Function<LoadHistory, Outlook> outlook =
        known ->
            new Forecaster(
                    ForecastLimits.DEFAULT,
                    known,
                    line,
                    Trends.of(known, line, null),
                    false,
                    Strictness.TO_FIRE)
                .outlook(List.of());

    assertThat(outlook.apply(history)).isInstanceOf(NoTrend.class);
    assertThat(
            outlook.apply(
                new Mute(
                        60 * (1440 + 600),
                        60 * (1440 + 960),
                        "import",
                        null,
                        "db.orders",
                        null,
                        null)
                    .unlearn(history)))
        .isInstanceOf(Forecast.class);
  }

  private ModelCluster hot() {
    cluster.sharded("db.orders", "{k: 1}").writes(80, 0, 4000).writes(80, 1500, 1501);
    return cluster.play(1);
  }
}
