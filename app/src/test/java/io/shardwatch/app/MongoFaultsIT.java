package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Receiver;
import io.shardwatch.app.testing.SpareShard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One {@code watch} through kills and through faults of the cluster, with a test for each. */
@Tag("full")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MongoFaultsIT {
  @TempDir static Path directory;
  private static WatchedOrders shop;
  private static RealCluster cluster;
  private static SpareShard spare;

  @BeforeAll
  static void start() throws Exception {
    shop = new WatchedOrders(directory);
    cluster = shop.cluster;
    spare = shop.spare;
  }

  @BeforeEach
  void restartAfterAFailure() throws IOException {
    if (!shop.watch.handle().isAlive()) {
      shop.restart();
    }
  }

  @AfterAll
  static void leaveTheClusterAsItWas() throws Exception {
    shop.close();
  }

  @Test
  @Order(1)
  void aKillBeforeConnectHasStoredAnOffset() throws Exception {
    shop.killSoon(2);
    shop.restart();
    eventually(120, MongoFaultsIT::assertFiring);
    shop.assertExact();
  }

  @Test
  @Order(2)
  void aSecondaryThatStandsStillIsLeft() throws Exception {
    String secondary = spare.secondary();
    assertStreamsFrom(secondary);
    spare.letTheSecondaryVote(false);
    cluster.hold(secondary, "stopReplProducer", true);
    try {
      // Longer than the shard window, which would be empty by now if time went on without writes.
      eventually(90, () -> assertThat(lagSeconds()).isGreaterThan(32));
      assertFiring();
      assertShortLooksTurnToThePrimary();
      eventually(120, () -> assertThat(shop.watch.get("/health")).contains("feed_stale"));
      eventually(120, () -> assertThat(lagSeconds()).isLessThan(30));
      assertThat(shop.watch.err()).contains("has fallen behind");
      assertStreamsFrom(spare.primary());
    } finally {
      cluster.hold(secondary, "stopReplProducer", false);
      spare.letTheSecondaryVote(true);
    }
    shop.assertExact();
  }

  @Test
  @Order(3)
  void anElectionAndARestartOfMongos() throws Exception {
    spare.elect();
    cluster.kill("mongos");
    try {
      eventually(60, () -> assertThat(shop.watch.err()).contains("will be restarted"));
    } finally {
      cluster.restart("mongos");
    }
    shop.assertExact();
  }

  @Test
  @Order(4)
  void aFrozenShardIsNamedAndTheWebhookHearsOfItAndOfTheRecovery() throws Exception {
    eventually(60, () -> assertThat(lagSeconds()).isLessThan(30));
    int earlier = blindness().size();
    try (AutoCloseable frozen = cluster.freeze("shard2")) {
      eventually(
          150,
          () ->
              assertThat(blindness().subList(earlier, blindness().size()))
                  .anyMatch(told -> told.endsWith("[\"shard2\"]")));
      assertThat(shop.watch.json("/api/alerts").findValuesAsText("condition"))
          .containsExactly("unknown", "unknown");
      assertThat(shop.watch.get("/")).contains("mongos reaches no primary of shard2");
      assertThat(shop.watch.err()).contains("no primary on shard2");
    }
    eventually(120, () -> assertThat(blindness()).last().isEqualTo("resolved []"));
    shop.assertExact();
  }

  @Test
  @Order(5)
  void replacedCollectionsAndMovesDuringAKillWithBothConnectorsReplaying() throws Exception {
    Path offsets = directory.resolve("shardwatch-data/connect.offsets");
    byte[] earlier = Files.readAllBytes(offsets);
    replaceCollections();
    shop.killSoon(3);
    Files.write(offsets, earlier);
    shop.move("orders", 0, "shard2");
    moveAndEraseTheHistory();
    shop.restart();
    shop.insert("again", 20, () -> new Document("k", "new"));
    shop.assertExact();

    JsonNode status = shop.watch.json("/api/status");
    assertThat(status.at("/writes/faults.again/shard0").asInt()).isEqualTo(50);
    assertThat(status.at("/writes/faults.merged/shard2").asInt()).isEqualTo(25);
    assertThat(status.at("/events/duplicates").asInt()).isPositive();
    assertThat(shop.watch.get("/metrics")).contains("faults.kept").doesNotContain("faults.renamed");
    assertThat(
            shop.watch
                .json("/api/review?ns=faults.again")
                .at("/keys/0/topValues")
                .findValuesAsText("k"))
        .as("nothing is left of the dropped collection")
        .containsExactly("new");
  }

  @Test
  @Order(6)
  void aSecondaryThatRestarts() throws Exception {
    String secondary = spare.secondary();
    spare.letTheSecondaryVote(false);
    try {
      eventually(120, () -> shop.watch.get("/health/ready"));
      assertStreamsFrom(secondary);
      cluster.kill(secondary);
      cluster.restart(secondary);
      assertStreamsFrom(spare.primary());
    } finally {
      spare.letTheSecondaryVote(true);
    }
    shop.assertExact();
  }

  @Test
  @Order(7)
  void aSecondaryWhoseOplogIsTooShort() throws Exception {
    shop.killSoon(5);
    try (AutoCloseable onlyOnThePrimary = spare.rollTheSecondarysOplog(MongoFaultsIT::writeMuch)) {
      shop.restart();
      shop.assertExact();
      assertStreamsFrom(spare.primary());
    }
  }

  @Test
  @Order(8)
  void anOplogThatHasRolledOverIsAGap() throws Exception {
    assertThat(shop.watch.stop().status()).isZero();
    spare.rollOplog(MongoFaultsIT::writeMuch);
    shop.restart();
    eventually(
        120,
        () -> {
          JsonNode status = shop.watch.json("/api/status");
          assertThat(status.at("/gaps/count").asInt()).isEqualTo(1);
          assertThat(status.at("/shards/shard1/writesPerSecond").asDouble()).isGreaterThan(15);
        });
    assertThat(shop.watch.err())
        .contains("Gap in shardwatch.default.changes", "oplog has rolled over");
  }

  @Test
  @Order(9)
  void aShardThatIsRemoved() throws Exception {
    eventually(60, () -> assertThat(shop.watch.get("/metrics")).contains("shard=\"spare\""));
    shop.move("orders", 2000, "shard0");
    spare.close();
    eventually(
        120,
        () -> {
          shop.insert("later", 1, Document::new);
          assertThat(shop.watch.get("/metrics"))
              .contains("faults.later")
              .doesNotContain("shard=\"spare\"");
        });
  }

  @Test
  @Order(10)
  void aFeedThatIsSplitDifferently() throws Exception {
    assertThat(shop.watch.stop().status()).isZero();
    shop.split = "faults.last";
    shop.restart();
    assertThat(shop.watch.err()).contains("split differently");
    shop.insert("last", 7, Document::new);
    eventually(
        120,
        () ->
            assertThat(shop.watch.json("/api/status").at("/writes/faults.last/shard0").asInt())
                .isEqualTo(7));
  }

  @Test
  @Order(11)
  void throughAllThatEachAlertHasFiredOnceAndNoneHasResolved() {
    eventually(
        60,
        () ->
            assertThat(shop.watch.json("/api/alerts/history").valueStream())
                .filteredOn(alert -> !alert.path("change").asText().equals("updated"))
                .map(alert -> alert.path("id").asText() + " " + alert.path("state").asText())
                .containsExactlyInAnyOrderElementsOf(
                    WatchedOrders.ALERTS.stream().map(id -> "default/" + id + " firing").toList()));
  }

  private static void assertFiring() throws Exception {
    assertThat(shop.watch.firing()).containsExactlyInAnyOrderElementsOf(WatchedOrders.ALERTS);
  }

  private static void assertStreamsFrom(String member) {
    eventually(60, () -> assertThat(spare.streaming()).containsExactly(member));
  }

  private static void assertShortLooksTurnToThePrimary() throws Exception {
    try (var check =
        new Launched(
            directory,
            "check",
            cluster.uri(),
            "--include=faults",
            "--duration=20s",
            "--format=json")) {
      assertThat(Cli.parse(check.result().out()).findPath("secondsListened").asInt()).isEqualTo(20);
    }
  }

  /** What the webhook has heard of the monitor's sight, each as its change and its shards. */
  private static List<String> blindness() {
    return shop.receiver.requests().stream()
        .map(Receiver.Request::body)
        .filter(body -> body.path("kind").asText().equals("monitor_blind"))
        .map(body -> body.path("change").asText() + ' ' + body.path("shards"))
        .toList();
  }

  private static long lagSeconds() throws Exception {
    return shop.watch.json("/health").path("lagSeconds").asLong();
  }

  private static void writeMuch() {
    shop.insert("orders", 5, () -> new Document("k", 2500).append("fill", "x".repeat(200_000)));
  }

  /** The merged chunk remembers only the later move, so the earlier one is in the log alone. */
  private static void moveAndEraseTheHistory() throws InterruptedException {
    shop.move("merged", 1000, "shard2");
    // The log is exact to the second.
    Thread.sleep(1000);
    shop.insert("merged", 25, () -> new Document("k", 1500));
    shop.move("merged", 0, "shard2");
    cluster.admin("{mergeChunks: 'faults.merged', bounds: [{k: MinKey}, {k: MaxKey}]}");
  }

  private static void replaceCollections() {
    for (String collection : List.of("again", "renamed")) {
      cluster.admin("{shardCollection: 'faults.%s', key: {k: 1}}", collection);
      shop.insert(collection, 30, () -> new Document("k", "old"));
    }
    cluster.admin("{renameCollection: 'faults.renamed', to: 'faults.kept'}");
    shop.insert("kept", 20, () -> new Document("k", "new"));
    cluster.collection("faults.again").drop();
    cluster.admin("{shardCollection: 'faults.again', key: {k: 1}}");
  }

  private static void eventually(int seconds, ThrowingRunnable assertion) {
    shop.watch.eventually(seconds, assertion);
  }
}
