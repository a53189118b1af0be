package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.ConnectorConfig;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.Scope;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.bson.types.Binary;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code run} on topics that the official connector fills under other settings than ours. */
@Tag("full")
class OwnTopicsIT {
  private static final String FORMATTERS = "com.mongodb.kafka.connect.source.json.formatter.";
  private static final String STRING = "org.apache.kafka.connect.storage.StringConverter";
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

  /** By the collection that each connector watches. */
  private static final Map<String, Map<String, String>> FORMS =
      Map.of(
          "legacy", Map.of("value.converter", STRING),
          "enveloped",
              Map.of(
                  "value.converter",
                  JSON,
                  "key.converter",
                  JSON,
                  "heartbeat.interval.ms",
                  "1000",
                  "heartbeat.topic.name",
                  "own.heartbeats"),
          "canonical",
              Map.of(
                  "value.converter",
                  JSON,
                  "value.converter.schemas.enable",
                  "false",
                  "output.json.formatter",
                  FORMATTERS + "ExtendedJson"),
          "bson",
              Map.of(
                  "value.converter",
                  "org.apache.kafka.connect.converters.ByteArrayConverter",
                  "output.format.value",
                  "bson"),
          "simplified",
              Map.of(
                  "value.converter",
                  STRING,
                  "output.json.formatter",
                  FORMATTERS + "SimplifiedJson"));

  @TempDir Path directory;

  @Test
  void everyRoutableFormIsCountedAndTheRestIsRefusedOrDeadLettered() throws Exception {
    RealCluster cluster = RealCluster.get();
    var topics = new Topics("default");
    try (var broker = new EmbeddedBroker(directory.resolve("kafka"));
        var connect = new EmbeddedConnect(broker.access(), directory.resolve("offsets"))) {
      KafkaAccess kafka = broker.access();
      TopicSetup.ensure(kafka, topics, List.of());
      Kafkas.createTopic(kafka, "own.heartbeats", 1);
      connect.start(ConnectorConfig.catalog(cluster.uri(), topics.catalog(), Scope.ALL));
      BsonTimestamp from = cluster.now();
      for (String form : FORMS.keySet()) {
        cluster.admin("{shardCollection: 'own.%s', key: {at: 'hashed'}}", form);
        Kafkas.createTopic(kafka, "own." + form, 3);
        connect.start(connector(cluster, form, from));
        cluster
            .collection("own." + form)
            .insertMany(
                Load.documents(
                    60,
                    i ->
                        new Document(
                            "at",
                            List.of(
                                    new Date(1000L * i),
                                    new ObjectId(),
                                    (1L << 60) + i,
                                    new Binary(new byte[] {(byte) i}))
                                .get(i % 4))));
      }
      sendInATransaction(kafka, new ProducerRecord<>("own.legacy", "{\"broken".getBytes(UTF_8)));
      ObjectNode truth = (ObjectNode) cluster.writesSince(from, "own");
      truth.remove("own.simplified");

      try (var run =
          new Launched(
              directory,
              "run",
              "--kafka",
              kafka.servers(),
              "--topics",
              "own\\.(?!simplified).*",
              "--port=0")) {
        run.eventually(
            90, () -> assertThat(run.json("/api/status").path("writes")).isEqualTo(truth));
        run.eventually(
            60,
            () ->
                assertThat(
                        Instant.parse(run.json("/api/status").path("at").asText()).getEpochSecond())
                    .as("heartbeats move time past the idle partitions")
                    .isGreaterThan(from.getTime() + 30));
        assertThat(run.json("/api/status").at("/events/rejected").asInt()).isEqualTo(1);
        assertThat(Kafkas.readAll(kafka, Pattern.compile(topics.deadLetters())))
            .singleElement()
            .satisfies(
                letter -> {
                  assertThat(letter.value()).asString(UTF_8).isEqualTo("{\"broken");
                  assertThat(letter.headers().lastHeader("shardwatch.reason").value())
                      .asString(UTF_8)
                      .contains("JSON");
                });
      }
      try (var run =
          new Launched(
              directory,
              "run",
              "--kafka",
              kafka.servers(),
              "--topics",
              "own.simplified",
              "--port=0")) {
        assertThat(run.result().refusal(2))
            .contains("SimplifiedJson", "output.json.formatter=" + FORMATTERS + "ExtendedJson");
      }
    }
  }

  private static ConnectorConfig connector(RealCluster cluster, String form, BsonTimestamp from) {
    Map<String, String> config =
        new HashMap<>(
            Map.of(
                "connector.class",
                "com.mongodb.kafka.connect.MongoSourceConnector",
                "connection.uri",
                cluster.uri(),
                "database",
                "own",
                "collection",
                form,
                "key.converter",
                STRING,
                "poll.await.time.ms",
                "1000",
                "offset.partition.name",
                form));
    config.putAll(FORMS.get(form));
    config.put("startup.mode", "timestamp");
    config.put(
        "startup.mode.timestamp.start.at.operation.time",
        "{\"$timestamp\": {\"t\": %d, \"i\": %d}}".formatted(from.getTime(), from.getInc()));
    return new ConnectorConfig(form, config);
  }

  /** Leaves a marker as the partition's last offset, which no consumer is ever handed. */
  private static void sendInATransaction(KafkaAccess kafka, ProducerRecord<byte[], byte[]> record) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> Kafkas.readAll(kafka, Pattern.compile(record.topic())).size() == 60);
    try (var producer =
        new KafkaAccess(kafka.servers(), Map.of("transactional.id", "test")).writer()) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(record);
      producer.commitTransaction();
    }
  }
}
