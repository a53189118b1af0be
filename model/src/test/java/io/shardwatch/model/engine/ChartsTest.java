package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Incident;
import io.shardwatch.model.facts.load.LoadSeries;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.fold.WriteCounts;
import io.shardwatch.model.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ChartsTest {

  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;

  /** On a boundary of every tier. */
  private static final long START = 20_000 * DAY;

  private final Shelves shelves = Shelves.onHeap();
  private final Catalog catalog = Fixtures.twoChunks();
  private final List<Alert> alerts = new ArrayList<>();
  private final ArchivingJudge judge =
      new ArchivingJudge(
          RuleSettings.DEFAULT, catalog, Scope.ALL, Silence.MAY_BE_A_GAP, shelves, alerts::add);
  private final Charts charts = new Charts(RuleSettings.DEFAULT, catalog, shelves);
  private long now = START;

  @Test
  void eachShardHasItsRateAndItsHotLineForEachMinute() {
    play(300, 40, 60);
    play(300, 45, 70);

    LoadSeries series = charts.ofShards(Metric.WRITES, now - 420, now - 180);

    assertThat(series.buckets())
        .map(bucket -> now - bucket.end())
        .containsExactly(360L, 300L, 240L, 180L);
    assertThat(series.shards().get("b"))
        .isEqualTo(
            new LoadSeries.Lane(List.of(60.0, 60.0, 70.0, 70.0), List.of(80.0, 80.0, 90.0, 90.0)));
  }

  @Test
  void whatWasNotSeenIsAHoleAndNeverAZero() {
    play(300, 40, 60);
    judge.accept(new Summary.Gap(now, now + 600));
    now += 600;
    play(300, 40, 60);

    for (LoadSeries series :
        List.of(
            charts.ofShards(Metric.WRITES, START - 120, now + HOUR),
            charts.ofCollection("db.c", Metric.WRITES, START - 120, now + HOUR))) {
      assertThat(pictureOf(series.shards().get("a"))).isEqualTo("..#####...........####");
    }
    assertThat(charts.ofShards(Metric.READS, START, now).shards().get("a").rates())
        .isNotEmpty()
        .containsOnly(Double.NaN);
    assertThat(charts.ofCollection("db.c", Metric.READS, START, now).shards().get("a").rates())
        .containsOnly(Double.NaN);
  }

  @Test
  void aLongRangeHasLongBucketsAndGoesOnToTheLastMinute() {
    play(4 * HOUR + 22 * 60, 40, 60);

    for (LoadSeries month :
        List.of(
            charts.ofShards(Metric.WRITES, now - 30 * DAY, now),
            charts.ofCollection("db.c", Metric.WRITES, now - 30 * DAY, now))) {
      int size = month.buckets().size();
      assertThat(size).isEqualTo(364);
      assertThat(month.buckets().subList(size - 6, size))
          .map(LoadSeries.Bucket::seconds)
          .containsExactly(7200L, 7200L, 600L, 600L, 60L, 60L);
      assertThat(month.shards().get("b").rates().subList(size - 7, size))
          .containsExactly(Double.NaN, 60.0, 60.0, 60.0, 60.0, 60.0, 60.0);
    }
    assertThat(shelves.open("collection-load", Object.class).keys("writes/60/")).hasSize(180);
  }

  @Test
  void aCollectionIsKnownWhileItIsAmongTheBusiestOrAllOfThemFit() {
    play(120, 40, 60);
    for (int slice = 0; slice < 12; slice++) {
      for (int i = 0; i < CollectionHistory.BUSIEST; i++) {
        write("db.n" + i, i + 1, 0);
      }
      play(10, 40, 60);
    }

    Function<String, List<Double>> onA =
        name -> charts.ofCollection(name, Metric.WRITES, START, now).shards().get("a").rates();
    assertThat(onA.apply("db.n1")).containsExactly(0.0, 0.0, 2.0, 2.0);
    assertThat(onA.apply("db.n0")).containsExactly(0.0, 0.0, Double.NaN, Double.NaN);
  }

  @Test
  void anIncidentKeepsItsMinutesAfterTheHistoryHasLostThem() {
    play(HOUR, 40, 40);
    play(600, 40, 400);
    play(4 * HOUR, 40, 40);
    Incident incident =
        new JudgeView(RuleSettings.DEFAULT, new Catalog(), Scope.ALL, shelves)
            .incident(alerts.get(0).incident())
            .orElseThrow();

    LoadSeries chart = charts.around(incident);

    assertThat(chart.coarsest()).isEqualTo(60);
    assertThat(chart.buckets().get(0).end()).isCloseTo(incident.since() - 1800, within(60L));
    assertThat(chart.shards().get("b").rates()).filteredOn(rate -> rate == 400).hasSize(10);
  }

  private static String pictureOf(LoadSeries.Lane lane) {
    return lane.rates().stream()
        .map(rate -> rate.isNaN() ? "." : rate == 40 ? "#" : "?")
        .collect(Collectors.joining());
  }

  private void play(long seconds, long onA, long onB) {
    for (long end = now + seconds; now < end; ) {
      write("db.c", onA, onB);
      now += Slices.SECONDS;
      boolean advanced = true;
      while (advanced) {
        advanced = judge.advance(now);
      }
    }
  }

  private void write(String namespace, long onA, long onB) {
    LongFunction<WriteCounts> counts =
        rate -> WriteCounts.of(Operation.INSERT, rate * Slices.SECONDS, 100);
    judge.accept(
        new Summary.Writes(
            now,
            namespace,
            new ShardCounts(
                Map.of("a", counts.apply(onA), "b", counts.apply(onB), "c", counts.apply(onA)), 0),
            ClusterTime.of(now, 0),
            null));
  }
}
