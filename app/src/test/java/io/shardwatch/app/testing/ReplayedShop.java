package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.simulation.ChangeEvents;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A simulated 45 minutes with every kind of alert, and what {@code replay} makes of them. */
public record ReplayedShop(
    Simulation simulation, List<FeedRecord.Write> writes, JsonNode replayed) {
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
  private static ReplayedShop shared;

  public static synchronized ReplayedShop get(Path directory) throws IOException {
    if (shared == null) {
      var simulation = new Simulation(SCENARIO, START, 5);
      List<FeedRecord.Write> writes =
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
      shared =
          new ReplayedShop(
              simulation,
              writes,
              Cli.run("replay", events, "--routing", routing, "--format=json").json());
      assertThat(shared.alerts().stream().map(alert -> alert.path("kind").asText()))
          .contains(
              "hot_shard", "hot_shard_forecast", "hot_key", "monotonic_key", "low_cardinality")
          .hasSizeGreaterThanOrEqualTo(7);
    }
    return shared;
  }

  /** Each firing and resolution. */
  public List<JsonNode> alerts() {
    return withoutUpdates(replayed.path("alerts").valueStream());
  }

  public static List<JsonNode> alertsIn(KafkaAccess kafka, Topics topics) {
    return withoutUpdates(Kafkas.alerts(kafka, topics).stream());
  }

  /** Creates a monitor's topics, and fills its catalog. */
  public Topics prepare(KafkaAccess kafka, String cluster, int partitions) throws Exception {
    var topics = new Topics(cluster);
    Kafkas.createTopic(kafka, topics.changes(), partitions);
    TopicSetup.ensure(kafka, topics, List.of());
    Kafkas.publishCatalog(kafka, topics, simulation.snapshots());
    return topics;
  }

  public static ProducerRecord<byte[], byte[]> recordOf(
      FeedRecord.Write write, Topics topics, int partitions) {
    return new ProducerRecord<>(
        topics.changes(),
        Math.floorMod(Fingerprints.of(write.documentKey()), partitions),
        null,
        BsonBytes.of(ChangeEvents.of(write)));
  }

  private static List<JsonNode> withoutUpdates(Stream<JsonNode> alerts) {
    return alerts.filter(alert -> !alert.path("change").asText().equals("updated")).toList();
  }
}
