package io.shardwatch.model.engine.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.engine.Replay;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import org.junit.jupiter.api.Test;

class HeatmapTest {

  private static final long START = 1_800_000_000;

  @Test
  void theValueThatAnAlertNamesHasABandToItselfWithItsRate() {
    Heatmap map =
        of(
            "{t: 1}",
            "5m",
            "{rate: 60, fields: {t: between 0 99999}}, {rate: 40, fields: {t: one-of 60000}}");

    assertThat(map.bands())
        .filteredOn(band -> band.mark() != Heatmap.Mark.NONE)
        .singleElement()
        .satisfies(
            band -> {
              assertThat(band.mark()).isEqualTo(Heatmap.Mark.BLAMED);
              assertThat(map.key().describe(band.value())).isEqualTo("{t: 60000}");
              assertThat(band.shard()).isEqualTo("shard2");
              assertThat(band.share()).isCloseTo(0.4, within(0.03));
              assertThat(band.rates()).allSatisfy(rate -> assertThat(rate).isBetween(25.0, 55.0));
            });
    assertThat(map.bands()).hasSizeBetween(21, 22).map(Heatmap.Band::from).isSorted();
    assertThat(map.bands().stream().mapToDouble(Heatmap.Band::share).sum())
        .isCloseTo(1, within(1e-9));
  }

  @Test
  void aTenantHasABandToItselfUnderAKeyThatDividesIt() {
    Heatmap map =
        of(
            "{t: 1, k: 1}",
            "5m",
            "{rate: 100, fields: {t: between 0 99999, k: between 0 99999}},"
                + " {rate: 100, fields: {t: one-of 60000, k: between 0 99999}}");

    assertThat(map.bands())
        .filteredOn(band -> band.mark() != Heatmap.Mark.NONE)
        .singleElement()
        .satisfies(
            band -> {
              assertThat(band.mark()).isEqualTo(Heatmap.Mark.BLAMED);
              assertThat(map.key().describe(band.value())).isEqualTo("{t: 60000}");
              assertThat(band.share()).isCloseTo(0.5, within(0.04));
            });
  }

  @Test
  void tenMinutesANightFillOnlyThoseMinutes() {
    Heatmap map =
        of(
            "{t: 1}",
            "73h",
            "{rate: {0s: 2, 599s: 2, 600s: 0, repeat: 1d}, fields: {t: between 0 999}}");

    assertThat(map.columns().stream().mapToLong(column -> column.until() - column.from()).sum())
        .isBetween(4 * 590L, 4 * 600L);
    for (int i = 0; i < map.columns().size(); i++) {
      int column = i;
      assertThat(map.bands().stream().mapToDouble(band -> band.rates().get(column)).sum())
          .isBetween(1.0, 3.0);
    }
  }

  @Test
  void aMovingEdgeIsMarkedWhereItIsNow() {
    Heatmap map = of("{_id: 1}", "1446m", "{rate: {0s: 20, 359s: 20, 360s: 0, repeat: 1d}}");

    assertThat(map.bands()).last().extracting(Heatmap.Band::mark).isEqualTo(Heatmap.Mark.EDGE);
  }

  private static Heatmap of(String key, String duration, String flows) {
    Scenario scenario =
        Scenario.parse(
            "{shards: 4, duration: %s, collections: [{name: app.c, key: '%s', writes: [%s]}]}"
                .formatted(duration, key, flows));
    var simulation = new Simulation(scenario, START, 1);
    var reviews = new Reviews(Shelves.onHeap());
    var replay = new Replay(simulation.catalog(), Scope.ALL, RuleSettings.DEFAULT, reviews::accept);
    for (long second = 0; second < scenario.duration().toSeconds(); second++) {
      simulation.writesAt(START + second).forEach(replay::accept);
    }
    replay.finish();
    ReviewInput input = replay.view().reviewInputOf("app.c", reviews.trafficOf("app.c"));
    return Heatmap.of(input.whole(), input.findings());
  }
}
