package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.Shipped;
import io.shardwatch.app.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Puts each deployment file before its own tool. */
class ShippedFilesIT {
  @TempDir Path directory;

  @Test
  void everyRuleFiresAndStaysSilentWhenItShould() throws IOException {
    assertThat(
            Program.run(
                Program.command(
                    Tools.fromDebian("promtool", "prometheus"),
                    "test",
                    "rules",
                    "grafana/prometheus/rules.test.yml")))
        .contains("SUCCESS");
    assertThat(Files.readString(Cli.ROOT.resolve("grafana/prometheus/rules.test.yml")))
        .contains(Shipped.grafanaRules().keySet());
  }

  @Test
  void theDashboardsFitGrafanasOwnTypesAndAWrongFieldWouldNot() throws IOException {
    Program.run(
        checkDashboards("grafana/dashboards/cluster.json", "grafana/dashboards/collection.json"));
    try (var broken =
        new Program(
            checkDashboards(
                Shipped.adapted(
                        "grafana/dashboards/cluster.json",
                        directory,
                        "\"legendFormat\"",
                        "\"legend\"",
                        "\"gridPos\"",
                        "\"position\"")
                    .toString()))) {
      assertThat(broken.exitStatus()).isOne();
      assertThat(broken.output()).contains("dashboard.Dashboard/panels/0", "prometheus.Dataquery");
    }
  }

  @Test
  void composeAcceptsItsFileWhichPinsImagesAndPublishesOnLoopback() throws IOException {
    Stream<String> args = Stream.of("--profile", "alertmanager", "config", "--format", "json");
    JsonNode services =
        Cli.parse(
                Program.run(
                    Program.command(
                        Stream.concat(
                                Tools.fromConda("docker-compose", "docker-compose=5").stream(),
                                args)
                            .toArray())))
            .path("services");

    assertThat(services.findValuesAsText("image"))
        .isNotEmpty()
        .allMatch(image -> image.matches(".*:v?\\d+\\.\\d+\\.\\d+"));
    assertThat(services.findValues("ports"))
        .isNotEmpty()
        .allMatch(
            ports ->
                ports
                    .valueStream()
                    .allMatch(port -> port.path("host_ip").asText().equals("127.0.0.1")));
    assertThat(services.findParents("source"))
        .filteredOn(mount -> mount.path("type").asText().equals("bind"))
        .isNotEmpty()
        .allMatch(mount -> Files.exists(Path.of(mount.path("source").asText())));
  }

  private static ProcessBuilder checkDashboards(String... files) {
    Path modules =
        Tools.fromNpm(
            "@grafana/grafana-foundation-sdk@0.0.21",
            "ts-json-schema-generator@2.4.0",
            "ajv@8.21.0");
    ProcessBuilder node =
        Program.command(
            Stream.concat(Stream.of("node", "grafana/check-dashboards.cjs"), Stream.of(files))
                .toArray());
    node.environment().put("NODE_PATH", modules.toString());
    return node;
  }
}
