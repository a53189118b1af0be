package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Program;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ResumeTokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each release's data directory, as {@code watch} left it, opens whole. */
@BesideTheCluster
class UpgradeIT {
  static final Path FIXTURES = Cli.ROOT.resolve("testdata/state");
  static final List<String> SETTINGS =
      List.of(
          "--port=0",
          "--min-shard-rate=10",
          "--shard-window=20s",
          "--key-window=60s",
          "--fire-after=10s");
  private static final Topics TOPICS = new Topics("default");

  @TempDir Path directory;

  static Stream<String> releases() throws IOException {
    return Pattern.compile("(?m)^## (\\S+)$")
        .matcher(Files.readString(Cli.ROOT.resolve("CHANGELOG.md")))
        .results()
        .map(heading -> heading.group(1));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void countsAlertsReviewsAndResumePointsAreAllThere(String release) throws Exception {
    Program.run(
        Program.command("tar", "-xzf", FIXTURES.resolve(release + ".tar.gz"), "-C", directory));
    JsonNode expected = Cli.parse(Files.readString(directory.resolve("expected.json")));
    Path data = directory.resolve("shardwatch-data");
    try (var broker = new EmbeddedBroker(data.resolve("kafka"), Map.of("log.retention.ms", "-1"))) {
      KafkaAccess kafka = broker.access();
      try (var connect = new EmbeddedConnect(kafka, data.resolve("connect.offsets"))) {
        assertThat(connect.offsets().tokenOf(TOPICS.changes())).isPresent();
      }
      long replayed = playTheConnectors(kafka);
      try (var run =
          new Launched(
              directory,
              "run",
              Stream.concat(Stream.of("--kafka=" + kafka.servers()), SETTINGS.stream())
                  .toArray())) {
        run.eventually(
            90,
            () -> {
              JsonNode status = run.json("/api/status");
              assertThat(status.path("writes")).isEqualTo(expected.path("writes"));
              assertThat(status.at("/events/duplicates").asLong()).isEqualTo(replayed);
            });
        assertThat(Cli.JSON.<JsonNode>valueToTree(run.firing())).isEqualTo(expected.path("firing"));
        assertThat(
                run.json("/api/review?ns=shop.orders").at("/keys/0/topValues/0/share").asDouble())
            .isCloseTo(0.7, within(0.02));
        String savedAt =
            Pattern.compile("saved=(\\d+)")
                .matcher(run.get("/collection?ns=shop.orders"))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        assertThat(run.get("/collection?ns=shop.orders&saved=" + savedAt))
            .contains("Refine the key to {tenant: 1,");
        assertThat(run.get("/metrics")).doesNotContain("shop.dropped");
        assertThat(run.stop().err()).doesNotContain("Skipped a record");
      }
    }
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("releases")
  void theBrokersFilesOpenBehindASecret(String release) throws Exception {
    Program.run(
        Program.command("tar", "-xzf", FIXTURES.resolve(release + ".tar.gz"), "-C", directory));
    try (var broker = EmbeddedBroker.withSecret(directory.resolve("shardwatch-data/kafka"))) {
      assertThat(Kafkas.readAll(broker.access(), Pattern.compile(TOPICS.catalog()))).isNotEmpty();
    }
  }

  /** Both repeat all that they sent, and then time moves on. Returns the number of writes. */
  private static long playTheConnectors(KafkaAccess kafka) {
    List<ConsumerRecord<byte[], byte[]>> sent =
        Kafkas.readAll(kafka, Pattern.compile(".*\\.(catalog|changes)"));
    List<ClusterTime> writeTimes =
        sent.stream()
            .map(record -> FeedDecoder.decode(record.key(), record.value()))
            .filter(FeedRecord.Write.class::isInstance)
            .map(write -> ((FeedRecord.Write) write).time())
            .toList();
    String heartbeat =
        ResumeTokens.at(ClusterTime.of(Collections.max(writeTimes).seconds() + 20, 0));
    try (var producer = kafka.writer()) {
      sent.forEach(
          record ->
              producer.send(new ProducerRecord<>(record.topic(), record.key(), record.value())));
      producer.send(
          new ProducerRecord<>(
              TOPICS.changes(), ("{\"_data\": \"" + heartbeat + "\"}").getBytes(UTF_8), null));
    }
    return writeTimes.size();
  }
}
