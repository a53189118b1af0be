package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.testing.Browser;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchIT {
  private static final String PRIVATE_FIELD = "notInTheKey";
  private static final String PRIVATE_VALUE = "must-stay-in-mongodb";
  private static final Pattern WRITES_TOTAL =
      Pattern.compile(
          "shardwatch_writes_total\\{.*namespace=\"([^\"]+)\".*shard=\"([^\"]+)\"} (\\S+)");

  @TempDir Path directory;
  private final Random random = new Random(1);
  private RealCluster cluster;
  private volatile boolean skewed = true;
  private int port;

  @BeforeEach
  void startCluster() throws Exception {
    cluster = RealCluster.get();
    port = Tools.freePort();
  }

  @Test
  void watchCountsExactlyRaisesAlertsKeepsThemOverAKillAndResolvesThem() throws Exception {
    cluster.admin("{enableSharding: 'shop', primaryShard: 'shard0'}");
    cluster.shardInThousands("shop.orders", "tenant");
    cluster.admin("{shardCollection: 'shop.clicks', key: {_id: 1}}");
    cluster.admin("{shardCollection: 'shop.users', key: {_id: 'hashed'}}");
    BsonTimestamp from = cluster.now();
    List<String> expected =
        List.of("hot_shard/shard1", "hot_key/shop.orders", "monotonic_key/shop.clicks");

    try (Launched first = watch(false)) {
      first.url();
      cluster
          .collection("shop.orders")
          .createIndex(
              new Document(PRIVATE_FIELD, 1),
              new IndexOptions()
                  .partialFilterExpression(new Document(PRIVATE_FIELD, PRIVATE_VALUE)));
      try (var load = new Load(this::writeOneSecond);
          var browser = new Browser(directory)) {
        first.eventually(
            180, () -> assertThat(first.firing()).containsExactlyInAnyOrderElementsOf(expected));
        assertShowsTheSkew(first);
        browser.open(first.url() + "/collection?ns=shop.orders");
        assertThat(browser.text(".heatmap .noted")).startsWith("{tenant: 1500}");
        String reviewUrl = browser.follow("button", "Save it").url();
        String review = browser.text(".document, .keys");
        String incidentUrl = browser.open(first.json("/api/alerts").at("/0/url").asText()).url();
        first.close();
        browser
            .refresh()
            .eventually(() -> assertThat(browser.text("#unreachable")).contains("no news"));

        try (Launched second = watch(true)) {
          second.eventually(
              90, () -> assertThat(second.firing()).containsExactlyInAnyOrderElementsOf(expected));
          skewed = false;
          browser.refresh().eventually(() -> assertThat(browser.text("#unreachable")).isEmpty());
          assertThat(browser.open(reviewUrl).text(".document, .keys")).isEqualTo(review);
          second.eventually(240, () -> assertThat(second.firing()).isEmpty());
          load.close();

          JsonNode truth = cluster.writesSince(from, "shop");
          assertThat(truth.size()).isEqualTo(4);
          second.eventually(
              60, () -> assertThat(writesIn(second.get("/metrics"))).isEqualTo(truth));
          assertThat(
                  second
                      .json("/api/alerts/history")
                      .valueStream()
                      .filter(alert -> !alert.path("change").asText().equals("updated"))
                      .map(alert -> alert.path("id").asText() + " " + alert.path("state").asText()))
              .containsExactlyInAnyOrderElementsOf(
                  expected.stream()
                      .flatMap(
                          id ->
                              Stream.of("default/" + id + " firing", "default/" + id + " resolved"))
                      .toList());
          assertThat(second.json("/api/incidents").valueStream())
              .as("opened before the restart")
              .map(
                  incident ->
                      incident.path("namespace").asText() + " " + incident.path("state").asText())
              .containsExactlyInAnyOrder("shop.orders resolved", "shop.clicks resolved");
          assertShowsWhatHappened(browser.open(incidentUrl));
          assertThat(second.stop().out())
              .contains(
                  "STILL FIRING hot_key shop.orders",
                  "{tenant: 1500}",
                  "RESOLVED hot_shard shard1");
          assertThat(second.err()).as("no status line in a log").doesNotContain(" | ");
          assertThat(first.err() + second.err())
              .doesNotContain(RealCluster.PASSWORD)
              .doesNotContain("Exception");
        }
      }
    }
    assertOnlyKeysReachedKafka();
  }

  private static void assertShowsWhatHappened(Browser incident) throws IOException {
    assertThat(incident.text("h1")).isEqualTo("Load fell Hot shard: shard1 (writes)");
    assertThat(incident.text("#timeline"))
        .contains("Hot shard: shard1 (writes) fired", "Hot key: shop.orders resolved");
    assertThat(incident.find("#tile-shard1 .plot").getAccessibleName())
        .matches("Between .* and \\d+ writes/s.*");
    assertThat(incident.text("#saved")).contains("When hot_");
    incident.screenshot("after-a-restart");
  }

  private void assertShowsTheSkew(Launched watch) throws Exception {
    JsonNode hotShard =
        watch
            .json("/api/alerts")
            .valueStream()
            .filter(alert -> alert.path("kind").asText().equals("hot_shard"))
            .findFirst()
            .orElseThrow();
    assertThat(List.of(hotShard.path("namespace").asText(), hotShard.path("cause").asText()))
        .containsExactly("shop.orders", "hot_key");
    JsonNode top = watch.json("/api/status").at("/collections/shop.orders/topValues/0");
    assertThat(top.at("/value/tenant").asInt()).isEqualTo(1500);
    assertThat(top.path("share").asDouble()).isCloseTo(0.7, within(0.03));
    assertThat(watch.get("/metrics"))
        .containsPattern("shardwatch_alert_firing\\{.*kind=\"hot_key\".*shard=\"shard1\"} 1");
    watch.eventually(
        30,
        () -> {
          JsonNode clicks = watch.json("/api/status").at("/load/collections/shop.clicks/shard0");
          assertThat(clicks.path("readsPerSecond").asDouble()).isBetween(3.0, 8.0);
          assertThat(
                  clicks.path("writeBytesPerSecond").asDouble()
                      / clicks.path("writesPerSecond").asDouble())
              .isCloseTo(60, within(0.1));
        });
    assertThat(watch.get("/metrics")).containsPattern("shardwatch_load_poller_up\\{.*} 1");
    assertThat(watch.err())
        .contains("3 shards", "most reads shard0", "shop.orders top value", "shop.clicks rising");
    watch.eventually(10, () -> assertThat(watch.out()).contains("FIRING hot_shard shard1"));
    assertThat(watch.out() + watch.err()).as("not a terminal").doesNotContain("tenant: 1500");
  }

  private void assertOnlyKeysReachedKafka() throws Exception {
    try (var broker = new EmbeddedBroker(directory.resolve("shardwatch-data/kafka"))) {
      String everything =
          Kafkas.readAll(broker.access(), Pattern.compile("shardwatch.*")).stream()
              .flatMap(record -> Stream.of(record.key(), record.value()))
              .filter(Objects::nonNull)
              .map(bytes -> new String(bytes, StandardCharsets.ISO_8859_1))
              .collect(Collectors.joining());
      assertThat(
              Stream.of(
                      "tenant",
                      PRIVATE_FIELD,
                      PRIVATE_VALUE,
                      HexFormat.of().withUpperCase().formatHex(PRIVATE_VALUE.getBytes(UTF_8)),
                      RealCluster.PASSWORD)
                  .filter(everything::contains))
          .containsExactly("tenant");
    }
  }

  private Launched watch(boolean logKeyValues) throws IOException {
    // Only the times are shortened; the limits are the
    // defaults.
    return new Launched(
        directory,
        "watch",
        cluster.uri(),
        "--port=" + port,
        "--log-key-values=" + logKeyValues,
        "--log-format=" + (logKeyValues ? "text" : "terminal"),
        "--shard-window=20s",
        "--key-window=40s",
        "--fire-after=20s",
        "--resolve-after=20s");
  }

  private void writeOneSecond() {
    cluster
        .collection("shop.orders")
        .insertMany(
            Load.documents(
                150,
                i ->
                    withPrivateField()
                        .append("tenant", skewed && i < 105 ? 1500 : random.nextInt(3000))));
    if (skewed) {
      cluster.collection("shop.clicks").insertMany(Load.documents(15, i -> withPrivateField()));
      for (int i = 0; i < 5; i++) {
        cluster.collection("shop.clicks").find().first();
      }
    }
    List<Document> users = Load.documents(20, i -> withPrivateField());
    MongoCollection<Document> collection = cluster.collection("shop.users");
    collection.insertMany(users);
    collection.updateOne(
        Filters.eq(users.get(0).get("_id")), Updates.set(PRIVATE_FIELD, PRIVATE_VALUE + 2));
    collection.replaceOne(Filters.eq(users.get(1).get("_id")), withPrivateField().append("n", 1));
    collection.deleteOne(Filters.eq(users.get(2).get("_id")));
    cluster.collection("shop.settings").insertOne(withPrivateField());
  }

  private static Document withPrivateField() {
    return new Document(PRIVATE_FIELD, PRIVATE_VALUE);
  }

  private static JsonNode writesIn(String metrics) {
    ObjectNode writes = Cli.JSON.createObjectNode();
    WRITES_TOTAL
        .matcher(metrics)
        .results()
        .forEach(
            series -> {
              ObjectNode byShard = writes.withObjectProperty(series.group(1));
              byShard.put(
                  series.group(2),
                  byShard.path(series.group(2)).asInt()
                      + (int) Double.parseDouble(series.group(3)));
            });
    return writes;
  }
}
