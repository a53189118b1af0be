package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.GuardedBroker;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Receiver;
import io.shardwatch.app.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code watch} from the archive, with TLS, a narrow user, SASL, ACLs, secrets in files and a
 * webhook.
 */
@Tag("full")
class SecuredIT {
  @TempDir Path directory;

  @Test
  void itWorksWithTheLeastRightsAndLeaksNoSecret() throws Exception {
    RealCluster cluster = RealCluster.get();
    cluster.createUser(
        "mongos",
        "narrow",
        "'clusterMonitor', {role: 'read', db: 'one'}, {role: 'read', db: 'two'}");
    cluster.admin("{shardCollection: 'one.c', key: {tenant: 'hashed'}}");
    String uri = cluster.uriOf("mongos", "narrow", RealCluster.PASSWORD) + "/?tls=true";
    assertThat(Cli.run("watch", uri + "&serverSelectionTimeoutMS=2000").refusal(1))
        .contains("certification path", "TLS");
    Files.writeString(
        directory.resolve("uri"), uri + "&tlsCAFile=" + cluster.certificate() + "\r\n");
    Map<String, String> secrets =
        Map.of(
            "SHARDWATCH_MONGODB_URI_FILE",
            "uri",
            "SHARDWATCH_KAFKA_OPTION_FILE",
            "kafka.properties",
            "SHARDWATCH_WEBHOOK_HEADER",
            "Authorization=Bearer hook-s3cret");

    try (var broker = brokerWithAcls();
        var receiver = new Receiver(2);
        var watch =
            new Launched(
                Tools.unpack("dist", directory).resolve("shardwatch/bin/shardwatch"),
                directory,
                secrets,
                "watch",
                "--kafka",
                broker.as("run").servers(),
                "--include=one,two",
                "--webhook",
                receiver.url(),
                "--port=0",
                "--verbose",
                "--key-window=20s",
                "--fire-after=0s")) {
      watch.url();
      BsonTimestamp from = cluster.now();
      cluster.collection("two.c").insertOne(new Document());
      cluster
          .collection("one.c")
          .insertMany(
              Load.documents(
                  600, i -> new Document("tenant", i % 2 == 0 ? "a-private-name" : "t" + i)));

      checkTheWebhook(watch, receiver);
      JsonNode truth =
          ((ObjectNode) cluster.writesSince(from, "one"))
              .setAll((ObjectNode) cluster.writesSince(from, "two"));
      watch.eventually(
          60, () -> assertThat(watch.json("/api/status").path("writes")).isEqualTo(truth));

      cluster.collection("two.c").drop();
      watch.eventually(
          60,
          () ->
              assertThat(watch.get("/metrics"))
                  .contains("namespace=\"one.c\"")
                  .doesNotContain("namespace=\"two.c\""));
      checkNothingLeaked(watch.stop(), broker.as("admin"));
    }
  }

  private static void checkTheWebhook(Launched watch, Receiver receiver) {
    watch.eventually(
        120, () -> assertThat(receiver.requests()).anyMatch(Receiver.Request::accepted));
    assertThat(receiver.requests().subList(0, 3))
        .extracting(Receiver.Request::body)
        .as("each attempt is the same")
        .containsOnly(receiver.requests().get(0).body());
    JsonNode delivered = receiver.requests().get(2).body();
    assertThat(delivered.path("id").asText()).isEqualTo("default/hot_key/one.c");
    assertThat(delivered.toString())
        .contains("deliveryId", "/runbook#hot_key")
        .doesNotContain("a-private-name");
    assertThat(receiver.requests().get(2).authorization()).isEqualTo("Bearer hook-s3cret");
  }

  private GuardedBroker brokerWithAcls() throws Exception {
    var broker = new GuardedBroker(directory.resolve("kafka"));
    broker.allow(GuardedBroker.documentedAcls("run", "default"));
    broker.optionFile("run", directory.resolve("kafka.properties"));
    return broker;
  }

  private void checkNothingLeaked(Cli ended, KafkaAccess kafka) throws IOException {
    String topics =
        Kafkas.readAll(kafka, Pattern.compile("shardwatch.*")).stream()
            .filter(record -> record.value() != null)
            .map(record -> new String(record.value(), UTF_8))
            .collect(Collectors.joining());
    String logs = Files.readString(directory.resolve("shardwatch-data/shardwatch.log"));
    assertThat(
            Stream.of(ended.out(), ended.err(), logs, topics)
                .flatMap(String::lines)
                .filter(line -> line.contains("s3cret")))
        .isEmpty();
    assertThat(logs.contains("a-private-name")).isFalse();
  }
}
