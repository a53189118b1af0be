package io.shardwatch.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.testing.Statuses;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.Severity;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Forecast;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadPanelTest {

  private static final Status CALM = Statuses.at(6000);

  @ParameterizedTest
  @CsvSource({"600,,1h", "7200,,6h", "36000,,7d", "36000,1h,1h", "600,nonsense,1h"})
  void theRangeHasRoomForTheForecastUnlessOneIsChosen(long toGo, String chosen, String shown) {
    var heating =
        new Symptom.Heating(
            new Symptom.Reading("shard1", Metric.READS, 300, 200.0, null, 400, null, false),
            false,
            Forecast.Course.STEADY,
            30,
            600,
            Expectation.in(CALM.time(), (double) toGo, 2),
            null);
    var alert =
        new Alert(
            Alert.Change.FIRED,
            6000,
            6000,
            new Finding(Severity.WARNING, heating, null),
            null,
            null,
            "i");

    LoadPanel panel =
        LoadPanel.ofShards(
            new Address("./", chosen == null ? Map.of() : Map.of("range", chosen)), firing(alert));

    assertThat(panel.series()).startsWith("api/series?metric=reads&from=" + shown + '#');
    assertThat(panel.tiles()).map(Tile::shard).containsExactly("shard1", "shard0");
  }

  @Test
  void aMetricThatIsNotKnownHasNoFigureAndSaysWhy() {
    LoadPanel panel = LoadPanel.ofShards(new Address("./", Map.of("metric", "reads")), firing());

    assertThat(panel.tiles())
        .extracting(Tile::rate, Tile::now)
        .containsOnly(tuple("Not known", "{}"));
    assertThat(panel.caption()).contains("No polls are arriving");
  }

  private static Health firing(Alert... alerts) {
    var status =
        new Status(
            CALM.time(),
            CALM.state(),
            true,
            CALM.events(),
            CALM.gaps(),
            CALM.writes(),
            CALM.dropped(),
            CALM.recent(),
            CALM.load(),
            CALM.shards(),
            CALM.keys(),
            CALM.tenants(),
            CALM.headroom(),
            List.of(alerts),
            List.of(),
            List.of());
    return new Health(status, true, true, false, false, 0, List.of());
  }
}
