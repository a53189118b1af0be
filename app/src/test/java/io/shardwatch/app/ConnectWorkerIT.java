package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.testing.FailsOnceConnector;
import io.shardwatch.app.testing.GuardedBroker;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.Shipped;
import io.shardwatch.app.testing.Tools;
import io.shardwatch.connectors.catalog.CatalogConnector;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.source.SourceConnector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compose's worker and scripts, with a stand-in for both connectors. */
@Tag("full")
class ConnectWorkerIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  @TempDir Path directory;

  @Test
  void aFailedTaskIsRestartedAndSendsWithJustTheDocumentedAcls() throws Exception {
    Tools.fromDebian("wget", "wget");
    String connect = "http://127.0.0.1:" + Tools.freePort();
    String status = connect + "/connectors/shardwatch.default.changes/status";
    try (var broker = new GuardedBroker(directory.resolve("kafka"));
        var worker = startWorker(broker, connect)) {
      broker.allow(GuardedBroker.documentedAcls("Connect", "default"));
      Program.run(Program.command("sh", registerScript(), connect));
      await()
          .atMost(PATIENCE)
          .untilAsserted(() -> assertThat(Http.get(status)).as(worker.output()).contains("FAILED"));

      try (var restarter =
          new Program(Program.command("sh", "compose/restart-failed.sh", connect, 1))) {
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(
                            Kafkas.readAll(
                                broker.as("admin"), Pattern.compile("shardwatch\\.default.*")))
                        .as(worker.output())
                        .extracting(ConsumerRecord::topic)
                        .contains("shardwatch.default.changes", "shardwatch.default.catalog"));
        assertThat(restarter.output()).contains("Restarting the changes").doesNotContain("catalog");
      }
    }
  }

  private Path registerScript() throws IOException {
    Path connectors = Files.createDirectory(directory.resolve("connectors"));
    String standIn = FailsOnceConnector.class.getName();
    Shipped.adapted(
        "compose/connectors/catalog.json", connectors, CatalogConnector.class.getName(), standIn);
    Shipped.adapted(
        "compose/connectors/changes.json",
        connectors,
        "com.mongodb.kafka.connect.MongoSourceConnector",
        standIn);
    return Shipped.adapted("compose/register.sh", directory);
  }

  /** The worker keeps its own topics as {@code admin}, and its connectors sign in apart. */
  private Program startWorker(GuardedBroker broker, String connect) throws IOException {
    Path properties =
        Shipped.adapted(
            "compose/connect.properties",
            directory,
            "kafka:9092",
            broker.as("admin").servers(),
            "http://0.0.0.0:8083",
            connect,
            "plugin.path=/opt/plugins",
            "plugin.discovery=service_load");
    List<String> logins = new ArrayList<>();
    Map.of("", "admin", "producer.", "Connect", "admin.", "Connect")
        .forEach(
            (client, user) ->
                broker.as(user).passed().entrySet().forEach(line -> logins.add(client + line)));
    Files.write(properties, logins, StandardOpenOption.APPEND);
    Path plugin = directory.resolve("plugin");
    Files.writeString(
        Files.createDirectories(plugin.resolve("META-INF/services"))
            .resolve(SourceConnector.class.getName()),
        FailsOnceConnector.class.getName());
    return new Program(
        Program.command(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path") + File.pathSeparator + plugin,
            "org.apache.kafka.connect.cli.ConnectDistributed",
            properties));
  }
}
