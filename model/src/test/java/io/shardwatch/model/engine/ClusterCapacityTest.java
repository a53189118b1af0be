package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.forecast.Headroom;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.testing.ModelCluster;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClusterCapacityTest {
  private static final long START = ModelCluster.START / 86_400 * 86_400;
  private static final int DAY = 24;
  private static final long GB = 1L << 30;

  /** The peak of 150 is at 1,000 on day ln(1000 / 150) / 0.04 = 47.4. */
  @Test
  void growthThatAllShardsShareIsOneAlertWithTheDayAndTheShardsToAdd() {
    RateReplay.Result result = replay(20, 1000, hour -> byDay(hour) * Math.exp(0.04 * hour / DAY));

    assertThat(result.firing()).extracting(Alert::kind).containsExactly(AlertKind.CLUSTER_CAPACITY);
    assertThat(result.alerts())
        .filteredOn(alert -> alert.change() == Alert.Change.FIRED)
        .hasSize(1);
    Headroom room = result.headroom().get(0);
    assertThat(daysTo(room.full().at())).isCloseTo(47.5, within(1.1));
    assertThat(room.growthPerDay()).isCloseTo(0.0408, within(0.0005));
    assertThat(room.shardsToAdd())
        .isCloseTo((int) (4 * 0.15 * Math.exp(0.04 * (20 + 183))) - 4, withinPercentage(6));
    assertThat(ModelCluster.summaryOf(result.firing().get(0)))
        .startsWith(
            "Even if it is perfectly balanced, the cluster will reach its capacity of 4,000"
                + " writes/s in about");
  }

  @Test
  void straightGrowthIsNotTakenToCompound() {
    Headroom room = learn(30, 440, hour -> byDay(hour) * (1 + 0.02 * hour / DAY));

    assertThat(daysTo(room.full().at())).isCloseTo(96.7, within(2.0));
    assertThat(room.shardsToAdd()).isEqualTo(4);
  }

  @Test
  void neitherALevelLoadNorOneStepNorBusyWeekdaysHaveADate() {
    assertThat(
            List.of(
                learn(30, 450, ClusterCapacityTest::byDay),
                learn(30, 450, hour -> byDay(hour) * (hour < 17 * DAY ? 1 : 1.5)),
                learn(26, 450, hour -> byDay(hour) * (hour / DAY % 7 < 2 ? 0.5 : 1))))
        .extracting(Headroom::basis, Headroom::full, Headroom::shardsToAdd)
        .containsOnly(tuple(Headroom.Basis.LEVEL, null, 0));
    assertThat(learn(3, 450, ClusterCapacityTest::byDay).basis())
        .isEqualTo(Headroom.Basis.TOO_LITTLE_HISTORY);
  }

  @Test
  void aQuickRiseOfAllShardsIsOneForecastAndTheHeatThatFollowsJoinsItsIncident() {
    List<RateSeries.Row> rows =
        IntStream.range(0, 200)
            .mapToObj(minute -> row(60L * minute, 100 + 2.0 * Math.max(0, minute - 60)))
            .toList();

    List<Alert> fired =
        replay(rows, 300, 0).alerts().stream()
            .filter(alert -> alert.change() == Alert.Change.FIRED)
            .toList();

    assertThat(fired)
        .extracting(Alert::kind)
        .containsExactly(
            AlertKind.CLUSTER_CAPACITY,
            AlertKind.HOT_SHARD,
            AlertKind.HOT_SHARD,
            AlertKind.HOT_SHARD,
            AlertKind.HOT_SHARD);
    assertThat(fired.get(0).at() - START).isLessThan(100 * 60);
    assertThat(fired).extracting(Alert::incident).containsOnly(fired.get(0).incident());
  }

  @Test
  void oneShardThatRisesAloneKeepsItsOwnForecast() {
    List<RateSeries.Row> rows =
        IntStream.range(0, 110)
            .mapToObj(
                minute ->
                    new RateSeries.Row(
                        START + 60L * minute,
                        new double[] {100, 100, 100, 100 + 1.5 * Math.max(0, minute - 60)}))
            .toList();

    assertThat(replay(rows, 190, 0).firing())
        .extracting(Alert::kind, Alert::subject)
        .containsExactly(tuple(AlertKind.HOT_SHARD_FORECAST, "d"));
  }

  @Test
  void shardsAreComparedByHowFullTheyAre() {
    List<RateSeries.Row> rows =
        IntStream.range(0, 20)
            .mapToObj(
                minute ->
                    new RateSeries.Row(START + 60L * minute, new double[] {400, 400, 400, 1000}))
            .toList();
    Function<Map<String, Double>, List<Alert>> firing =
        capacities ->
            RateReplay.of(
                    new RateSeries(List.of("a", "b", "c", "d"), rows),
                    RuleSettings.DEFAULT.withCapacities(capacities))
                .firing();

    assertThat(firing.apply(Map.of("*", 2000.0, "d", 6000.0))).isEmpty();
    assertThat(firing.apply(Map.of("*", 2000.0, "d", 6000.0, "a", 800.0)))
        .map(ModelCluster::summaryOf)
        .containsExactly(
            "a takes 400 writes/s, 2.6× the 151 that would make it as full as its peers, which is"
                + " 50% of its capacity of 800.");
  }

  @Test
  void aFullDiskNeedsNoSettingAndEndsWhenRoomIsAdded() {
    ModelCluster cluster = new ModelCluster(1, "", "");
    cluster.sharded("db.orders", "{k: 1}").stores(4, 0, 2000).writes(2, 0, 2000);
    cluster.disks(
        Map.of(
            "shard0",
            new Resources.Disk(95 * GB, 100 * GB),
            "shard1",
            new Resources.Disk(91 * GB, 100 * GB)));

    assertThat(cluster.play(300).firing())
        .map(ModelCluster::summaryOf)
        .containsExactly(
            "The cluster has reached 90% of its disk space (180 GB). It uses 186 GB. Its present"
                + " load needs 1 shard more.");
    assertThat(cluster.view().capacityReport().reshard())
        .extracting("shard", "neededBytes", "freeBytes")
        .containsExactly("shard0", 4.0 * (1 << 20), 5.0 * GB);

    cluster.disks(
        Map.of(
            "shard0",
            new Resources.Disk(95 * GB, 200 * GB),
            "shard1",
            new Resources.Disk(91 * GB, 200 * GB)));
    assertThat(cluster.play(300).published())
        .last()
        .extracting(alert -> alert.outcome().reason())
        .isEqualTo(Outcome.Reason.ROOM_ADDED);
  }

  @Test
  void whatMoreShardsWouldNotHelpIsNamed() {
    var cluster = new ModelCluster(1, "eu", "", "", "");
    cluster.sharded("db.zoned", "{k: 1}").zone("eu", 0, 1000).writes(30, 0, 1000);
    cluster.sharded("db.heavy", "{k: 1}").writes(40, 1500, 1501).writes(20, 1000, 4000);
    cluster.sharded("db.rising", "{at: 1}").writes(50, 0, 10);
    cluster.unsharded("db.whole").writes(60, 0, 10);
    cluster.unsharded("db.small").writes(2, 0, 10);

    assertThat(cluster.play(130).view().capacityReport().obstacles())
        .extracting(one -> one.kind() + " " + one.name() + ' ' + Math.round(one.rate() / 10))
        .containsExactly(
            "UNSHARDED_COLLECTION db.whole 6",
            "RISING_KEY db.rising 5",
            "INDIVISIBLE_VALUE db.heavy 4",
            "ZONE eu 3");
  }

  @Test
  void theLoadFromWhichOperationsSlowIsFoundOnlyWhereTheyDid() {
    IntToDoubleFunction load = minute -> 100 + minute % 1440 / 2.0;
    LoadHistory writes = historyOf(load);
    LoadHistory reads = historyOf(minute -> 0);

    assertThat(
            Slowdown.in(
                    writes,
                    reads,
                    historyOf(
                        minute ->
                            load.applyAsDouble(minute)
                                * (load.applyAsDouble(minute) > 700 ? 0.005 : 0.001)))
                .writes())
        .isCloseTo(700, within(10.0));
    assertThat(
            Slowdown.in(
                writes,
                reads,
                historyOf(
                    minute -> load.applyAsDouble(minute) * (minute / 10 == 143 ? 0.1 : 0.001))))
        .isNull();
  }

  private static LoadHistory historyOf(IntToDoubleFunction rate) {
    LoadHistory history = LoadHistory.EMPTY;
    for (int minute = 1; minute <= 2 * 1440; minute++) {
      history = history.plus(START + 60L * minute, rate.applyAsDouble(minute - 1), 0);
    }
    return history;
  }

  private static double byDay(int hour) {
    return 100 - 50 * Math.cos(2 * Math.PI * hour / DAY);
  }

  private static double daysTo(long second) {
    return (second - START) / 86_400.0;
  }

  private static Headroom learn(int days, double capacity, IntToDoubleFunction byHour) {
    return replay(rowsOf(days, byHour), capacity, Long.MAX_VALUE).headroom().get(0);
  }

  private static RateReplay.Result replay(int days, double capacity, IntToDoubleFunction byHour) {
    return replay(rowsOf(days, byHour), capacity, START + 14 * 86_400);
  }

  private static RateReplay.Result replay(
      List<RateSeries.Row> rows, double capacity, long judgedFrom) {
    return RateReplay.of(
        new RateSeries(List.of("a", "b", "c", "d"), rows),
        RuleSettings.DEFAULT.withCapacities(Map.of("*", capacity)),
        judgedFrom);
  }

  private static List<RateSeries.Row> rowsOf(int days, IntToDoubleFunction byHour) {
    return IntStream.range(0, days * DAY)
        .mapToObj(hour -> row(3600L * hour, byHour.applyAsDouble(hour)))
        .toList();
  }

  private static RateSeries.Row row(long second, double rate) {
    return new RateSeries.Row(START + second, new double[] {0.97 * rate, rate, rate, 1.03 * rate});
  }
}
