package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.event.FeedRecord;
import io.shardwatch.model.key.BsonBytes;
import io.shardwatch.model.key.Fingerprints;
import io.shardwatch.simulation.ChangeEvents;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import io.shardwatch.streams.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The topology on a real broker, against {@code replay} of the same events. */
class TopologyIT {
  private static final long START = 1_700_000_003;
  private static final Scenario SCENARIO =
      Scenario.parse(
          """
          shards: 4
          duration: 45m
          collections:
            - name: app.orders
              key: '{tenant: 1}'
              writes:
                - {rate: 60, fields: {tenant: between 0 99999}}
                - {rate: {28m: 0, 45m: 40}, fields: {tenant: between 1000 20000}}
                - {rate: {3m: 0, 4m: 70, 10m: 70, 11m: 0}, fields: {tenant: one-of 60000}}
            - {name: app.clicks, key: '{_id: 1}', writes: [{rate: {8m: 8, 9m: 0}}]}
            - {name: app.states, key: '{s: 1}', writes: [{rate: 4, fields: {s: one-of a b c d e f g h}}]}
          """);

  @TempDir static Path directory;
  private static EmbeddedBroker broker;
  private static Simulation simulation;
  private static List<FeedRecord.Write> writes;
  private static JsonNode replayed;

  @BeforeAll
  static void replayTheEvents() throws Exception {
    broker = new EmbeddedBroker(directory.resolve("kafka"));
    simulation = new Simulation(SCENARIO, START, 5);
    writes =
        LongStream.range(START, START + SCENARIO.duration().toSeconds())
            .boxed()
            .flatMap(second -> simulation.writesAt(second).stream())
            .toList();
    Path events =
        Files.write(
            directory.resolve("events.jsonl"),
            writes.stream().map(write -> ChangeEvents.of(write).toJson()).toList());
    Path routing =
        Files.writeString(
            directory.resolve("routing.jsonl"), simulation.snapshots().get(0).toJson());
    replayed = Cli.run("replay", events, "--routing", routing, "--format=json").json();
    assertThat(
            changes(replayed.path("alerts").valueStream()).stream()
                .map(change -> change.split(" ")[0]))
        .contains("hot_shard", "hot_shard_forecast", "hot_key", "monotonic_key", "low_cardinality")
        .hasSizeGreaterThanOrEqualTo(7);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @ParameterizedTest(name = "{0} partitions")
  @ValueSource(ints = {1, 4})
  void aBacklogGivesTheAlertsOfReplay(int partitions) throws Exception {
    Topics topics = prepare("backlog" + partitions, partitions);
    // One partition after another: the worst order for a judge that must wait for them all.
    for (int partition = 0; partition < partitions; partition++) {
      int only = partition;
      send(
          topics,
          writes.stream().filter(write -> partitionOf(write, partitions) == only),
          partitions);
    }
    try (Launched run = run(topics)) {
      assertSameAsReplay(run, topics);
      assertThat(run.out())
          .as("not a terminal, so no key values")
          .contains("<key value> takes")
          .doesNotContain("60000");
    }
  }

  @Test
  void aKillAndAReplayingConnectorChangeNothingAndAnEmptyPartitionHoldsNobodyBack()
      throws Exception {
    Topics topics = prepare("killed", 4);
    // Far enough in that the forecast after the restart needs the history from before it.
    int half = writes.size() * 2 / 3;
    send(topics, writes.subList(0, half).stream(), 3);
    try (Launched run = run(topics)) {
      run.eventually(120, () -> assertThat(run.out()).contains("RESOLVED hot_key "));
    }
    send(topics, writes.subList(half - 5000, writes.size()).stream(), 3);
    try (Launched run = run(topics)) {
      assertSameAsReplay(run, topics);
      assertThat(run.json("/api/status").at("/events/duplicates").asInt()).isEqualTo(5000);
    }
  }

  private static void assertSameAsReplay(Launched run, Topics topics) {
    run.eventually(
        120,
        () ->
            assertThat(run.json("/api/status").path("writes")).isEqualTo(replayed.path("writes")));
    run.eventually(
        60,
        () ->
            assertThat(changes(Kafkas.alerts(broker.access(), topics).stream()))
                .isEqualTo(changes(replayed.path("alerts").valueStream())));
  }

  private static List<String> changes(Stream<JsonNode> alerts) {
    return alerts
        .filter(alert -> !alert.path("change").asText().equals("updated"))
        .map(
            alert ->
                Stream.of("kind", "state", "at", "expectedAt", "shard", "namespace", "cause")
                    .map(field -> alert.path(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  private static Topics prepare(String name, int partitions) throws Exception {
    var topics = new Topics(name);
    Kafkas.createTopic(broker.access(), topics.changes(), partitions);
    TopicSetup.ensure(broker.access(), topics, List.of());
    Kafkas.publishCatalog(broker.access(), topics, simulation.snapshots());
    return topics;
  }

  private static void send(Topics topics, Stream<FeedRecord.Write> events, int partitions) {
    try (var producer = broker.access().writer()) {
      events.forEach(
          write ->
              producer.send(
                  new ProducerRecord<>(
                      topics.changes(),
                      partitionOf(write, partitions),
                      null,
                      BsonBytes.of(ChangeEvents.of(write)))));
    }
  }

  private static int partitionOf(FeedRecord.Write write, int partitions) {
    return Math.floorMod(Fingerprints.of(write.documentKey()), partitions);
  }

  private static Launched run(Topics topics) throws IOException {
    return new Launched(
        directory,
        "run",
        "--kafka",
        broker.access().servers(),
        "--cluster",
        topics.cluster(),
        "--data-dir",
        topics.cluster(),
        "--port=0");
  }
}
