package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Shipped;
import io.shardwatch.app.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The systemd unit and the Helm chart before their own tools, and what the chart would start. */
@Tag("full")
class DeployIT {
  private static final String CHART = "deploy/helm/shardwatch";

  @TempDir Path directory;

  @Test
  void systemdAcceptsTheUnit() throws IOException {
    Path home = Tools.unpack("dist", directory).resolve("shardwatch");
    Path unit =
        Files.move(
            Shipped.adapted(
                "deploy/systemd/shardwatch@.service", directory, "/opt/shardwatch", home),
            directory.resolve("shardwatch@watch.service"));

    assertThat(
            Program.run(
                Program.command(Tools.fromDebian("systemd-analyze", "systemd"), "verify", unit)))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"watch", "run"})
  void theChartsCommandAndEnvironmentStartAMonitorThatPassesItsProbes(String mode)
      throws Exception {
    RealCluster cluster = RealCluster.get();
    try (var broker = mode.equals("run") ? new EmbeddedBroker(directory.resolve("kafka")) : null) {
      String settings =
          "settings.log-format=json,serviceMonitor.enabled=true,mode="
              + mode
              + (broker == null ? "" : ",settings.kafka=" + broker.access().servers());
      assertThat(helm("lint", "--strict", CHART, "--set", settings)).contains("0 chart(s) failed");
      Map<String, JsonNode> byKind = new HashMap<>();
      new YAMLMapper()
          .readerFor(JsonNode.class)
          .<JsonNode>readValues(helm("template", "a", CHART, "--set", settings))
          .forEachRemaining(one -> byKind.put(one.path("kind").asText(), one));
      assertThat(byKind).containsOnlyKeys("ConfigMap", "Service", "ServiceMonitor", "StatefulSet");
      JsonNode container = byKind.get("StatefulSet").at("/spec/template/spec/containers/0");
      Tools.unpack("dist", directory.resolve("opt"));
      mount(
          "etc/shardwatch/settings.yaml",
          byKind.get("ConfigMap").at("/data/settings.yaml").asText());
      mount("secrets/mongodb-uri", cluster.uri());
      mount("secrets/token", "s3cret");
      int port = Tools.freePort();
      Map<String, String> environment = new HashMap<>();
      container
          .path("env")
          .forEach(
              one ->
                  environment.put(
                      one.path("name").asText(),
                      one.path("value")
                          .asText()
                          .replaceFirst("^/", directory + "/")
                          .replace("9464", "" + port)));

      try (var monitor =
          new Launched(
              Path.of(directory + container.at("/command/0").asText()),
              directory,
              environment,
              container.at("/command/1").asText())) {
        // Without connectors, run is alive but has no feed.
        String probe =
            "http://127.0.0.1:"
                + port
                + container
                    .at(broker == null ? "/readinessProbe" : "/livenessProbe")
                    .at("/httpGet/path")
                    .asText();
        monitor.url();
        monitor.eventually(
            180, () -> assertThat(Http.send("GET", probe).statusCode()).isEqualTo(200));
        assertThat(Http.send("GET", "http://127.0.0.1:" + port + "/api/mutes").statusCode())
            .isEqualTo(401);
        assertThat(monitor.err().lines())
            .isNotEmpty()
            .allMatch(line -> Cli.parse(line).has("message"));
      }
    }
  }

  private void mount(String path, String content) throws IOException {
    Files.createDirectories(directory.resolve(path).getParent());
    Files.writeString(directory.resolve(path), content);
  }

  private static String helm(String... args) throws IOException {
    return Program.run(
        Program.command(
            Stream.concat(Tools.fromConda("helm", "kubernetes-helm").stream(), Stream.of(args))
                .toArray()));
  }
}
