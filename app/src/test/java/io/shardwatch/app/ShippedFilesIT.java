package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.Shipped;
import io.shardwatch.app.testing.Tools;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.Script;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.KeyRange;
import io.shardwatch.model.mongo.routing.ZoneRange;
import io.shardwatch.model.plan.Effect;
import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Risk;
import io.shardwatch.model.plan.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts each deployment file before its own tool. */
@BesideTheCluster
class ShippedFilesIT {
  private static final KeyPattern KEY = KeyPattern.HASHED_ID;
  private static final Step MOVE = new Step.MoveRange(KeyRange.ALL, "a", "b");
  private static final List<List<Step>> STEPS =
      List.of(
          List.of(new Step.CreateIndex(KEY), new Step.Refine(KEY)),
          List.of(new Step.CreateIndex(KEY), new Step.ShardCollection(KEY), MOVE),
          List.of(new Step.Reshard(KEY, List.of(), List.of())),
          List.of(new Step.Reshard(KEY, List.of(), List.of()), new Step.Pin(KeyRange.ALL, "a")),
          List.of(new Step.MoveCollection("a", "b")),
          List.of(new Step.Split(KeyRange.ALL)),
          List.of(new Step.Zone(new ZoneRange("z", KeyRange.ALL), List.of("a"))),
          List.of(
              MOVE,
              new Step.Trade(KeyRange.ALL, KeyRange.ALL.max(), "b", "a"),
              new Step.Pin(KeyRange.ALL, "b")));

  @TempDir Path directory;

  @Test
  void everyRuleFiresAndStaysSilentWhenItShould() throws IOException {
    assertThat(promtoolTest("grafana/prometheus/rules.test.yml")).contains("SUCCESS");
    assertThat(Files.readString(Cli.ROOT.resolve("grafana/prometheus/rules.test.yml")))
        .contains(Shipped.grafanaRules().keySet());
  }

  @ParameterizedTest
  @ValueSource(strings = {"incident=20270115-080230-5f3a9c1e", "alertname=ShardwatchDown"})
  void alertmanagerDeliversIncidentsAndTheMonitorsOwnAlerts(String label) throws IOException {
    assertThat(
            Program.run(
                Program.command(
                    Tools.fromDebian("amtool", "prometheus-alertmanager"),
                    "config",
                    "routes",
                    "test",
                    "--config.file=grafana/alertmanager/alertmanager.yml",
                    "cluster=a",
                    "severity=critical",
                    label)))
        .contains("on-call");
  }

  @Test
  void theDashboardsFitGrafanasOwnTypesAndAWrongFieldWouldNot() throws IOException {
    Program.run(
        checkDashboards(
            "grafana/dashboards/cluster.json",
            "grafana/dashboards/collection.json",
            "grafana/dashboards/fleet.json"));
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
  void theConsolesAndThePlansScriptsPassTheirFormatterAndLinter() throws IOException {
    Path tools = Tools.fromNpm("prettier@3.6.2", "eslint@9.36.0", "globals@16.4.0");
    String sources = "app/src/main/resources/console";
    String parts = "model/src/main/resources/io/shardwatch/explain/script";
    // A part uses the names of others, so whole scripts are linted.
    Path scripts = Files.createDirectories(Cli.ROOT.resolve("app/target/mongosh"));
    for (List<Step> steps : STEPS) {
      var effect = new Effect(0, Map.of(), Map.of(), Map.of(), null, 0);
      var plan =
          new Plan(
              "a.b",
              new Plan.Start(new UUID(0, 0), KeyPattern.ID, ""),
              Remedy.MOVE_RANGES,
              steps,
              effect,
              List.of(Risk.WRITES_MAY_FAIL),
              Metric.WRITES);
      Files.write(
          scripts.resolve(STEPS.indexOf(steps) + ".js"), Script.of(plan, KeyValues.shown()));
    }
    ProcessBuilder lint =
        Program.command(
            tools.resolve(".bin/eslint"),
            "--config=config/eslint.config.cjs",
            "--max-warnings=0",
            sources,
            scripts);
    lint.environment().put("NODE_PATH", tools.toString());

    assertThat(Program.run(lint)).isEmpty();
    assertThat(
            Program.run(
                Program.command(
                    tools.resolve(".bin/prettier"),
                    "--config=config/prettier.json",
                    "--check",
                    sources,
                    parts)))
        .contains("All matched files use Prettier code style");
  }

  @Test
  void composeAcceptsItsFileWhichPinsImagesAndPublishesOnLoopback() throws IOException {
    JsonNode services = composeServices();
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

  @Test
  void everyServerRestartsAndEveryDatabaseOutlivesDown() throws IOException {
    JsonNode services = composeServices();
    assertThat(services.properties())
        .filteredOn(
            service -> !service.getValue().path("restart").asText().equals("unless-stopped"))
        .extracting(Map.Entry::getKey)
        .as("those that run once")
        .containsExactlyInAnyOrder("register", "replica-sets");
    assertThat(services.at("/shardwatch/depends_on").has("restart-failed"))
        .as("so that it starts with the monitor alone")
        .isTrue();
    assertThat(List.of("config", "shard0", "shard1", "shard2"))
        .allSatisfy(
            name -> {
              assertThat(services.path(name).at("/volumes/0/source").asText()).isEqualTo(name);
              assertThat(services.path(name).at("/volumes/0/target").asText())
                  .isEqualTo("/data/db");
            });
    assertThat(services)
        .filteredOn(service -> service.at("/command/0").asText().matches("mongo[ds]"))
        .hasSize(5)
        .extracting(service -> service.at("/environment/GLIBC_TUNABLES").asText())
        .containsOnly("glibc.pthread.rseq=1");
    assertThat(services.findValues("healthcheck"))
        .extracting(check -> check.at("/test/1").asText())
        .as("a JVM or mongosh every few seconds would fill a core")
        .containsOnly("bash", "wget");
  }

  /** A tile that shows a series' name ignores its noValue text, so its query must always answer. */
  @ParameterizedTest(name = "{1} of {0}: {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cluster    | Monitor          | state{cluster="c", state="watching"}     | {state="watching"}   | 1
          cluster    | Monitor          | state{cluster="c", state="feed_stale"}   | {state="feed_stale"} | 0
          cluster    | Monitor          | state{cluster="c", state="folding"}      | {state="DOWN"}       | 0
          cluster    | Monitor          | state{cluster="other", state="watching"} | {state="DOWN"}       | 0
          collection | Monitor          | state{cluster="c", state="watching"}     | {state="watching"}   | 1
          collection | Monitor          | state{cluster="other", state="watching"} | {state="DOWN"}       | 0
          collection | Insert direction | key_direction{cluster="c", namespace="n", direction="rising"} | {direction="rising"} | 1
          collection | Insert direction | state{cluster="c", state="watching"}     | {direction="No sharded writes"} | 0
          """)
  void aTileIsNeverBlank(String dashboard, String title, String scraped, String shown, int value)
      throws IOException {
    String query =
        Shipped.dashboard(dashboard)
            .path("panels")
            .valueStream()
            .filter(panel -> panel.path("title").asText().equals(title))
            .findFirst()
            .orElseThrow()
            .at("/targets/0/expr")
            .asText();
    Path test =
        Files.writeString(
            directory.resolve("test.yml"),
            """
            tests:
              - interval: 1m
                input_series: [{series: 'shardwatch_%s', values: '1 1'}]
                promql_expr_test:
                  - {expr: '%s', eval_time: 1m, exp_samples: [{labels: '%s', value: %d}]}
            """
                .formatted(
                    scraped,
                    query.replace("$cluster", "c").replace("$namespace", "n"),
                    shown,
                    value));
    assertThat(promtoolTest(test)).contains("SUCCESS");
  }

  @Test
  void theDashboardOfAllClustersRanksEachOnceByItsWorstState() throws IOException {
    Path test =
        Files.writeString(
            directory.resolve("test.yml"),
            """
            tests:
              - interval: 1m
                input_series:
                  - {series: 'shardwatch_event_time_timestamp_seconds{cluster="calm"}', values: 1x9}
                  - {series: 'shardwatch_event_time_timestamp_seconds{cluster="hot"}', values: 1x9}
                  - {series: 'shardwatch_event_time_timestamp_seconds{cluster="down"}', values: 1 stale}
                  - {series: 'shardwatch_alert_seen_timestamp_seconds{cluster="hot", severity="info"}', values: 1x9}
                  - {series: 'shardwatch_alert_seen_timestamp_seconds{cluster="hot", severity="critical"}', values: 1x9}
                promql_expr_test:
                  - expr: '%s'
                    eval_time: 5m
                    exp_samples: [{labels: '{cluster="down"}', value: 5}, {labels: '{cluster="hot"}', value: 3}, {labels: '{cluster="calm"}', value: 0}]
            """
                .formatted(Shipped.dashboard("fleet").at("/panels/0/targets/0/expr").asText()));

    assertThat(promtoolTest(test)).contains("SUCCESS");
  }

  private static String promtoolTest(Object file) throws IOException {
    return Program.run(
        Program.command(Tools.fromDebian("promtool", "prometheus"), "test", "rules", file));
  }

  private static JsonNode composeServices() throws IOException {
    Stream<String> args = Stream.of("--profile", "alertmanager", "config", "--format", "json");
    return Cli.parse(
            Program.run(Program.command(Stream.concat(Tools.compose().stream(), args).toArray())))
        .path("services");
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
