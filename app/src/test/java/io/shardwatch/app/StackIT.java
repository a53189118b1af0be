package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.testing.Alerting;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Shipped;
import io.shardwatch.app.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The compose stack without Docker, from the files that it mounts and the archives that its images
 * hold. A {@code demo} beside it is a second cluster in the same Prometheus.
 */
@Tag("full")
class StackIT {
  private static final String ORDERS = "demoshop.orders";

  @TempDir Path directory;
  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private Alerting alerting;
  private String connect;

  @AfterEach
  void stopEverything() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }

  @Test
  void aHotShardReachesTheReceiverAndSoDoesADeadFeed() throws Exception {
    RealCluster cluster = RealCluster.get();
    Path launcher = Tools.unpack("dist", directory).resolve("shardwatch/bin/shardwatch");

    KafkaAccess kafka = keep(new EmbeddedBroker(directory.resolve("kafka"))).access();
    int port = Tools.freePort();
    int demoPort = Tools.freePort();
    alerting = keep(new Alerting(directory, port, demoPort));
    startConnect(kafka, cluster.uri());
    Path settings =
        Shipped.adapted(
            "compose/shardwatch.yaml",
            directory,
            "kafka:9092",
            kafka.servers(),
            "0.0.0.0",
            "127.0.0.1",
            "9464",
            port,
            "/data",
            directory);
    Files.writeString(directory.resolve("token"), "t0ken\n");
    Launched run =
        keep(
            new Launched(
                launcher,
                directory,
                Launched.ANY_DISK,
                "run",
                "--config",
                settings,
                "--shard-window=20s",
                "--key-window=60s",
                "--fire-after=20s"));
    keep(
        new Program(
            Mongosh.command(
                cluster.uriOf("mongos", "root", RealCluster.PASSWORD),
                directory,
                "--file",
                "compose/load.js")));
    try (var demo = new Launched(launcher, directory, Map.of(), "demo", "--port=" + demoPort)) {
      demo.eventually(240, () -> assertThat(demo.out()).contains("RESOLVED hot_shard_forecast"));
    }

    run.eventually(
        240,
        () ->
            assertThat(alerting.notified())
                .contains("default ShardwatchHotShard", "default ShardwatchMonotonicKey"));
    run.eventually(
        60,
        () ->
            assertThat(alerting.fromAlertmanager("alerts?active=false").findValues("labels"))
                .anyMatch(labels -> Alerting.describe(labels).equals("default ShardwatchHotKey")));
    checkGrouping(run);
    assertThat(Http.send("GET", run.url() + "/api/alerts").statusCode()).isEqualTo(401);
    assertThat(Http.get(run.url() + "/api/alerts", "Authorization", "Bearer t0ken"))
        .contains("merchantId: 1500");
    String metrics = run.get("/metrics");
    assertThat(metrics)
        .contains("kafka_stream_thread_process_total", "jvm_memory_used_bytes")
        .doesNotContain("merchantId: 1500");
    assertThat(metrics.lines().filter(line -> line.contains("merchantId")))
        .as("only a remedy names the field")
        .allMatch(line -> line.startsWith("shardwatch_alert_info{"));
    Program.run(
        Program.command("promtool", "check", "metrics")
            .redirectInput(Files.writeString(directory.resolve("metrics"), metrics).toFile()));
    run.get("/health/ready");
    checkDashboards();
    assertThat(alerting.firingInGrafana("default"))
        .containsExactlyInAnyOrder("ShardwatchHotShard", "ShardwatchMonotonicKey");

    checkACatalogConnectorWithOneTask(run);
    checkADeadFeed(run, kafka);
  }

  private void checkGrouping(Launched run) throws Exception {
    assertThat(alerting.fromAlertmanager("alerts/groups").valueStream())
        .map(group -> group.at("/labels/incident").asText())
        .containsAnyElementsOf(
            Cli.parse(Http.get(run.url() + "/api/incidents", "Authorization", "Bearer t0ken"))
                .valueStream()
                .map(incident -> incident.path("id").asText())
                .toList());
  }

  private void checkACatalogConnectorWithOneTask(Launched run) throws Exception {
    String connector = connect + "/connectors/shardwatch.default.catalog";
    ObjectNode config =
        ((ObjectNode) Cli.parse(Http.get(connector + "/config"))).put("tasks.max", "1");
    Program.run(
        Program.command(
            "wget",
            "-qO-",
            "--method=PUT",
            "--header=Content-Type: application/json",
            "--body-data=" + config,
            connector + "/config"));
    run.eventually(
        60,
        () ->
            assertThat(
                    Cli.parse(Http.get(connector + "/status"))
                        .path("tasks")
                        .findValuesAsText("state"))
                .containsExactly("RUNNING"));

    // Longer than a poll or the routing counts as fresh.
    Instant later = Instant.now().plusSeconds(40);
    run.eventually(
        120,
        () ->
            assertThat(Instant.parse(run.json("/health").path("judgedUntil").asText()))
                .isAfter(later));
    assertThat(run.get("/metrics"))
        .containsPattern("shardwatch_load_poller_up\\{.*} 1")
        .containsPattern("shardwatch_catalog_stale\\{.*} 0");
  }

  private void checkADeadFeed(Launched run, KafkaAccess kafka) throws Exception {
    try (var producer = kafka.writer()) {
      producer.send(new ProducerRecord<>("shardwatch.default.changes", "no event".getBytes(UTF_8)));
    }
    for (String name : List.of("changes", "catalog")) {
      assertThat(
              Http.send("PUT", connect + "/connectors/shardwatch.default." + name + "/stop")
                  .statusCode())
          .isEqualTo(204);
    }
    run.eventually(
        180,
        () ->
            assertThat(alerting.notified())
                .contains("default ShardwatchFeedStale", "demo ShardwatchDown"));
    assertThat(Http.send("GET", run.url() + "/health/ready").statusCode()).isEqualTo(503);
    run.get("/health/live");
    assertThat(alerting.query("shardwatch_shard_write_rate", ""))
        .as("a dead feed is a hole in the graph")
        .isEmpty();
    assertThat(alerting.firingInGrafana("default"))
        .containsExactlyInAnyOrder(
            "ShardwatchHotShard",
            "ShardwatchMonotonicKey",
            "ShardwatchFeedStale",
            "ShardwatchCatalogStale",
            "ShardwatchWritesMissing");
    assertThat(alerting.firingInGrafana("demo"))
        .containsExactlyInAnyOrder(
            "ShardwatchDown",
            "ShardwatchHotShard",
            "ShardwatchMonotonicKey",
            "ShardwatchLowCardinality");
    assertThat(Kafkas.readAll(kafka, Pattern.compile("shardwatch-connect.*")))
        .isNotEmpty()
        .noneMatch(
            record ->
                record.value() != null
                    && new String(record.value(), UTF_8).contains(RealCluster.PASSWORD));
  }

  private void checkDashboards() throws Exception {
    Map<String, Integer> seriesByPanel = alerting.seriesByPanel("default", ORDERS);
    for (String name : List.of("cluster", "collection")) {
      JsonNode dashboard = Shipped.dashboard(name);
      for (JsonNode variable : dashboard.at("/templating/list").findParents("refresh")) {
        Matcher values =
            Pattern.compile("label_values\\((.*), (\\w+)\\)")
                .matcher(variable.path("query").asText());
        assertThat(values.matches()).isTrue();
        assertThat(
                alerting
                    .query(filledIn(values.group(1), "default"), "")
                    .findValuesAsText(values.group(2)))
            .as(values.group())
            .isNotEmpty();
      }
    }
    assertThat(seriesByPanel.remove("cluster: Collections behind each shard")).isEqualTo(4);
    assertThat(seriesByPanel.remove("cluster: Operations that go to all shards"))
        .as("absent in a minute without a query")
        .isBetween(0, 1);
    assertThat(seriesByPanel.remove("cluster: Time until full"))
        .as("1 on a machine with a full disk")
        .isBetween(0, 1)
        .isEqualTo(seriesByPanel.remove("cluster: Shards to add"));
    // Our own reads of other tests' collections can add to these.
    assertThat(seriesByPanel.remove("cluster: Collections behind busy time")).isBetween(4, 9);
    assertThat(seriesByPanel)
        .containsExactlyInAnyOrderEntriesOf(
            Stream.of(
                    "cluster: Monitor=1",
                    "cluster: Time until hot=0",
                    "cluster: Router connections=1",
                    "cluster: Active alerts=3",
                    "cluster: Writes by shard=4",
                    "cluster: Share of the hot line=3",
                    "cluster: Peak in 30 days=3",
                    "cluster: Reads by shard=3",
                    "cluster: Written bytes by shard=3",
                    "cluster: Busy time by shard=3",
                    "cluster: Time per operation=3",
                    "cluster: Load poller=1",
                    "cluster: Lag=1",
                    "cluster: Events read=5",
                    "cluster: Stream threads busy=1",
                    "cluster: Heap in use=1",
                    "collection: Monitor=1",
                    "collection: Insert direction=1",
                    "collection: Active alerts=2",
                    "collection: Shard shares=3",
                    "collection: Top values by rank=5",
                    "collection: Reads by shard=3",
                    "collection: Written bytes by shard=3",
                    "collection: Busy time by shard=3",
                    "collection: Time per operation=3",
                    "collection: Time-series writes=0",
                    "collection: Distinct values=1",
                    "collection: Inserts on one edge=1",
                    "collection: Writes by operation=4")
                .collect(
                    Collectors.toMap(
                        entry -> entry.split("=")[0],
                        entry -> Integer.parseInt(entry.split("=")[1]))));
    checkTheForecast();
  }

  private void checkTheForecast() throws Exception {
    // Only the demo had a forecast, so ask about the moment at which it was first scraped.
    String then =
        alerting
            .query(
                "min_over_time(timestamp(shardwatch_shard_hot_expected_timestamp_seconds)[1h:1s])",
                "")
            .at("/0/value/1")
            .asText();
    String timeUntilHot = Shipped.dashboard("cluster").at("/panels/1/targets/0/expr").asText();
    for (String forecast :
        List.of(
            filledIn(timeUntilHot, "demo"),
            Shipped.grafanaRules()
                .get("ShardwatchHotShardForecast")
                .at("/data/0/model/expr")
                .asText())) {
      assertThat(
              alerting
                  .query(forecast, Double.toString(Double.parseDouble(then) + 0.1))
                  .findValuesAsText("shard"))
          .as(forecast)
          .containsExactly("shard2");
    }
  }

  private static String filledIn(String query, String cluster) {
    return Alerting.filledIn(query, cluster, ORDERS);
  }

  private void startConnect(KafkaAccess kafka, String uri) throws IOException {
    connect = "http://127.0.0.1:" + Tools.freePort();
    Path properties =
        Shipped.adapted(
            "compose/connect.properties",
            directory,
            "kafka:9092",
            kafka.servers(),
            "http://0.0.0.0:8083",
            connect,
            "/opt/plugins",
            Tools.unpack("connect-plugins", directory.resolve("plugins")));
    ProcessBuilder worker =
        Program.command(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-Dlogback.configurationFile=app/src/main/resources/logback.xml",
            "-cp",
            Shipped.classPathOfKafkaAlone(),
            "org.apache.kafka.connect.cli.ConnectDistributed",
            properties);
    worker.environment().put("MONGODB_URI", uri);
    keep(new Program(worker));
    Tools.fromDebian("wget", "wget");
    Program.run(Program.command("sh", "compose/register.sh", connect));
  }

  private <T extends AutoCloseable> T keep(T resource) {
    started.push(resource);
    return resource;
  }
}
