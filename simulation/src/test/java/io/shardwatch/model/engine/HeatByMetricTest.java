package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.IncidentJson;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.Outcome;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Step;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.testing.ModelCluster;
import io.shardwatch.model.testing.ModelCollection;
import io.shardwatch.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeatByMetricTest {
  private final ModelCluster cluster = ModelCluster.ofFour();
  private final ModelCollection orders =
      cluster.sharded("db.orders", "{k: 1}").writes(20, 0, 4000).reads(400, 0, 4000, 1);

  @Test
  void readsWithoutASampleGetTheCommandThatTurnsSamplingOn() {
    orders.reads(600, 1000, 1500, 1);

    JsonNode alert = hotShardAfter(240);

    assertThat(described(alert)).isEqualTo("shard1 reads db.orders hot_range sample_reads");
    assertThat(alert.path("summary").asText())
        .startsWith("shard1 takes 700 reads/s, 7.0× its peers' usual 100, because");
    assertThat(alert.at("/figures/readsPerSecond").asDouble()).isEqualTo(700);
    assertThat(alert.at("/figures/peerReadsPerSecond").asDouble()).isEqualTo(100);
    assertThat(alert.at("/figures/writesPerSecond").asDouble()).isCloseTo(5, within(1.0));
    assertThat(alert.path("commands").asText())
        .isEqualTo(
            "db.adminCommand({configureQueryAnalyzer: \"db.orders\", mode: \"full\","
                + " samplesPerSecond: 5});\n"
                + "// To end it: db.adminCommand({configureQueryAnalyzer: \"db.orders\", mode:"
                + " \"off\"});");
    assertThat(alert.path("remedy").asText()).contains("mode \"off\"");
  }

  @Test
  void aServerThatCannotSampleGetsNoCommand() {
    cluster.version("6.0.14");
    orders.reads(600, 1000, 1500, 1);

    JsonNode alert = hotShardAfter(240);

    assertThat(alert.at("/plan/cure").asText()).isEqualTo("reads_unknown");
    assertThat(alert.path("commands").asText()).isEmpty();
  }

  @Test
  void aSampledRangeIsNamedAndItsPlanResolvesTheAlert() {
    orders.stores(8, 0, 4000).reads(600, 1000, 1500, 1).sampled(120);

    JsonNode alert = hotShardAfter(240);
    assertThat(described(alert)).isEqualTo("shard1 reads db.orders hot_range move_ranges");
    assertThat(alert.path("summary").asText())
        .containsPattern("ask for the keys from \\{ ?k: 1[01]\\d\\d ?} to \\{ ?k: 1[45]\\d\\d ?}");
    assertThat(alert.path("remedy").asText())
        .containsPattern("take shard1 from 700 to about \\d+ reads/s");
    assertThat(AlertJson.of(cluster.current().get(0), "c", KeyValues.hidden()).toString())
        .doesNotContainPattern("k\\W{1,4}1\\d{3}");

    cluster.carryOut(cluster.planOf(orders));
    cluster.play(240);

    assertThat(cluster.firing()).isEmpty();
    Outcome outcome = cluster.published().get(cluster.published().size() - 1).outcome();
    assertThat(outcome.reason()).isEqualTo(Outcome.Reason.FIXED);
    assertThat(outcome.before()).isEqualTo(700);
    assertThat(outcome.measured()).isCloseTo(outcome.predicted(), within(100.0));
  }

  @Test
  void oneSampledValueIsNamedAndNotMoved() {
    orders.reads(900, 1234, 1235, 1).sampled(120);

    JsonNode alert = hotShardAfter(240);

    assertThat(described(alert)).isEqualTo("shard1 reads db.orders hot_key one_read_value");
    assertThat(alert.path("summary").asText())
        .containsPattern("1234 ?} takes 69% of the reads of db.orders");
  }

  @Test
  void aSampleFromBeforeTheHeatIsNotPlannedOn() {
    orders.sampled(300).reads(600, 1000, 1500, 1);

    assertThat(hotShardAfter(240).at("/plan/cure").asText()).isEqualTo("reads_unplaced");
  }

  @Test
  void writesAreNotMovedToAShardThatIsHotInReads() {
    orders.writes(120, 1000, 1500);
    cluster.unsharded("db.prices").reads(300, 0, 1, 1);
    orders.reads(120, 1000, 1500, 1);

    cluster.play(240);

    assertThat(cluster.planOf(orders).stepsOf(Step.MoveRange.class))
        .extracting(Step.MoveRange::toShard)
        .containsOnly("shard2", "shard3");
  }

  @Test
  void evenReadsDoNotStandInTheWayOfAPlanForWrites() {
    var pair = new ModelCluster(1, "", "");
    ModelCollection hot =
        pair.sharded("db.orders", "{k: 1}").writes(80, 0, 500).reads(800, 0, 2000, 1);

    assertThat(pair.play(200).planOf(hot).cure()).isEqualTo(Remedy.MOVE_RANGES);
  }

  @Test
  void scansOfOneCollectionPointToItsIndexesAndOfAllToTheShard() {
    ModelCollection users = cluster.sharded("db.users", "{k: 1}").reads(40, 0, 4000, 1);
    orders.reads(5, 2000, 3000, 200);

    JsonNode alert = hotShardAfter(240);
    assertThat(described(alert))
        .isEqualTo("shard2 busy_time db.orders slow_operations check_indexes");
    assertThat(alert.path("summary").asText())
        .contains("1.11 operations at a time", "10 ms there, and 1.0 ms on its peers");
    assertThat(alert.path("commands").asText()).isEmpty();

    users.reads(1, 2000, 3000, 100);
    assertThat(described(hotShardAfter(180)))
        .isEqualTo("shard2 busy_time db.orders slow_shard check_shard");
  }

  @Test
  void scansThatAreTooFewToBeHotInReadsAreHotInTime() {
    orders.reads.clear();
    orders.reads(40, 0, 4000, 1).reads(170, 2000, 3000, 6);

    assertThat(described(hotShardAfter(240)))
        .isEqualTo("shard2 busy_time db.orders slow_operations check_indexes");
  }

  @Test
  void largeDocumentsGetNoMoves() {
    cluster.sharded("db.files", "{k: 1}").writes(1, 3000, 4000).documentBytes = 2 << 20;

    JsonNode alert = hotShardAfter(200);

    assertThat(described(alert))
        .isEqualTo("shard3 write_bytes db.files large_documents check_documents");
    assertThat(alert.at("/figures/writeBytesPerSecond").asDouble())
        .isCloseTo(2 << 20, within(200.0));
  }

  @Test
  void aTimeSeriesCollectionIsNotToldToSampleOrMove() {
    cluster.unsharded("db.readings").reads(500, 0, 1, 1).timeSeries = true;

    assertThat(described(hotShardAfter(240)))
        .isEqualTo("shard0 reads db.readings time_series check_time_series");
  }

  @Test
  void aDeadPollerResolvesNothingAndWritesTakeOver() {
    orders.reads(600, 1000, 1500, 1);
    cluster.play(240).polling(false);

    JsonNode alert = hotShardAfter(300);
    assertThat(alert.path("condition").asText()).isEqualTo("unknown");
    assertThat(alert.path("metric").asText()).isEqualTo("reads");

    orders.writes(100, 1000, 2000);
    assertThat(described(hotShardAfter(200)))
        .isEqualTo("shard1 writes db.orders hot_range move_ranges");
  }

  @Test
  void metricsThatTakeTurnsAtBeingWorstDoNotRenameTheAlert() {
    orders.writes(70, 1000, 2000);
    for (int turn = 0; turn < 6; turn++) {
      orders.reads(turn % 2 == 0 ? 140 : 270, 1000, 2000, 1);
      cluster.play(150);
      orders.reads.remove(1);
    }

    assertThat(cluster.published())
        .extracting(alert -> alert.finding().metric())
        .containsOnly(Metric.WRITES);
  }

  @Test
  void shortStallsNeitherFireNorKeepAnAlertFromResolving() {
    orders.writes(100, 1000, 2000);
    cluster.play(200);
    orders.flows.remove(1);
    for (int turn = 0; turn < 10; turn++) {
      orders.reads(1, 1000, 2000, 8000);
      cluster.play(20);
      orders.reads.remove(1);
      cluster.play(30);
    }

    assertThat(cluster.firing()).isEmpty();
    assertThat(cluster.published())
        .extracting(alert -> alert.finding().metric())
        .containsOnly(Metric.WRITES);
  }

  @Test
  void aPatternAndItsIncidentAreInReads() {
    for (int spell = 0; spell < 3; spell++) {
      orders.reads(600, 1000, 1500, 1);
      cluster.play(360);
      orders.reads.remove(1);
      cluster.play(240);
    }

    JsonNode alert = hotShardAfter(0);
    assertThat(alert.path("summary").asText())
        .contains("it now takes 100 reads/s", "reaches 700 reads/s")
        .doesNotContain("writes/s");
    assertThat(alert.at("/pattern/metric").asText()).isEqualTo("reads");
    JsonNode fired =
        IncidentJson.of(cluster.incidents().get(0), "c", json -> json).at("/timeline/0");
    assertThat(fired.path("readsPerSecond").asDouble()).isEqualTo(700);
    assertThat(fired.has("writesPerSecond")).isFalse();
  }

  @Test
  void aReadPlanDoesNotPileWritesOnAShardThatHasNoRoomForThem() {
    orders.writes(160, 1000, 1500).reads(1500, 1000, 1500, 1).sampled(120);
    for (int from : List.of(0, 2000, 3000)) {
      cluster.sharded("db.from" + from, "{k: 1}").writes(100, from, from + 1000);
    }
    cluster.settings(
        RuleSettings.DEFAULT
            .withCapacities(Map.of("*", 130.0, "shard1", 400.0))
            .with(new Debounce(0, 0, 0.8, 0)));

    assertThat(described(hotShardAfter(70)))
        .isEqualTo("shard1 reads db.orders hot_range heats_another_metric");
  }

  @Test
  void zonesExcuseTheReadsThatTheyPin() {
    var zoned = new ModelCluster(1, "eu", "eu", "us", "us");
    zoned
        .sharded("db.orders", "{k: 1}")
        .zone("eu", 0, 2000)
        .zone("us", 2000, 4000)
        .writes(8, 0, 4000)
        .reads(1200, 0, 2000, 1)
        .reads(200, 2000, 4000, 1);

    assertThat(zoned.play(240).published()).isEmpty();
  }

  @Test
  void aCapacityHoldsWhereTheShardsAreEven() {
    cluster.settings(
        RuleSettings.DEFAULT.with(
            ShardLimits.DEFAULT
                .in(Metric.READS)
                .withCapacities(Map.of("shard2", 90.0))
                .in(Metric.WRITES)));

    JsonNode alert = hotShardAfter(240);

    assertThat(alert.path("severity").asText()).isEqualTo("critical");
    assertThat(alert.path("summary").asText())
        .startsWith("shard2 takes 100 reads/s")
        .contains("111% of its capacity of 90");
  }

  @Test
  void bytesAndTimeThatFollowFromWritesChangeNothing() {
    String rising =
        "{rate: {5m: 0, 20m: 100}, onShards: [1], bytes: %d, fields: {k: between 0 99999}}";
    String even = "{rate: 30, onShards: [-1], bytes: %d, fields: {k: between 0 99999}}";
    List<List<String>> told = new ArrayList<>();
    for (int bytes : List.of(200, 100_000)) {
      var simulation =
          new Simulation(
              Played.scenario("{k: 1}", "20m", even.formatted(bytes), rising.formatted(bytes)),
              Played.START,
              1);
      List<String> alerts = new ArrayList<>();
      var judge =
          new Judge(
              RuleSettings.DEFAULT,
              simulation.catalog(),
              Scope.ALL,
              Shelves.onHeap(),
              alert -> alerts.add(AlertJson.of(alert, "c").toString()));
      for (long slice = Played.START; slice < Played.START + 1200; slice += 10) {
        Summary.Writes writes = simulation.countsAt(slice).get(0);
        judge.accept(writes);
        Map<String, Work> work = new TreeMap<>();
        // Each write takes longer, the more there are.
        writes
            .counts()
            .byShard()
            .forEach(
                (shard, counts) ->
                    work.put(
                        shard,
                        new Work(0, 0, counts.total(), 40 * counts.total() * counts.total())));
        if (bytes > 200) {
          simulation
              .catalog()
              .polls()
              .put(new LoadPoll(slice, 10_000, Map.of("app.c", work), List.of(), List.of(), 0));
        }
        judge.advanceFully(slice + 10);
      }
      told.add(alerts);
    }

    assertThat(told.get(1))
        .isEqualTo(told.get(0))
        .anyMatch(alert -> alert.contains("c/hot_shard/shard1"));
  }

  private JsonNode hotShardAfter(int seconds) {
    List<Alert> hot =
        cluster.play(seconds).current().stream()
            .filter(alert -> alert.kind() == AlertKind.HOT_SHARD)
            .toList();
    assertThat(hot).hasSize(1);
    return AlertJson.of(hot.get(0), "c");
  }

  private static String described(JsonNode alert) {
    return Stream.of("/shard", "/metric", "/namespace", "/cause", "/plan/cure")
        .map(field -> alert.at(field).asText())
        .collect(Collectors.joining(" "));
  }
}
