package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.MongoException;
import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.SpareShard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code watch}, with two connectors, through kills and through faults of the cluster. */
class MongoFaultsIT {
  private static final List<String> ALERTS = List.of("hot_shard/shard1", "hot_key/faults.orders");

  /** With {@code -Dlag=long}, a secondary stands still until its streams have left it. */
  private static final boolean LONG_LAG = "long".equals(System.getProperty("lag"));

  @TempDir Path directory;
  private final Random random = new Random(6);
  private RealCluster cluster;
  private SpareShard spare;
  private Launched watch;
  private String split = "faults.orders";
  private volatile boolean paused;

  @BeforeEach
  void addAShard() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'faults', primaryShard: 'shard0'}");
    cluster.shardInThousands("faults.orders", "k");
    cluster.shardInThousands("faults.merged", "k");
    spare = new SpareShard(cluster);
    move("orders", 2000, SpareShard.NAME);
  }

  @AfterEach
  void leaveTheClusterAsItWas() throws Exception {
    watch.close();
    cluster.client().getDatabase("faults").drop();
    spare.close();
  }

  @Test
  void totalsStayExactAndAlertsFireOnceAndAGapResolvesNothing() throws Exception {
    BsonTimestamp from = cluster.now();
    restart();
    watch.url();
    try (var load = new Load(this::writeOneSecond)) {
      // Before Connect has stored any offset of its own.
      killSoon(2);
      restart();
      watch.url();
      watch.eventually(
          120, () -> assertThat(watch.firing()).containsExactlyInAnyOrderElementsOf(ALERTS));
      lagTheSecondary();
      spare.elect();
      restartMongos();
      Path offsets = directory.resolve("shardwatch-data/connect.offsets");
      byte[] earlier = Files.readAllBytes(offsets);
      replaceCollections();
      killSoon(3);
      // So that both connectors are sure to replay.
      Files.write(offsets, earlier);
      move("orders", 0, "shard2");
      moveAndEraseTheHistory();
      restart();
      restartTheSecondary();
      killSoon(5);
      try (AutoCloseable onlyOnThePrimary = spare.rollTheSecondarysOplog(this::writeMuch)) {
        restart();
        assertExactSince(from);
        assertStreamsFrom(spare.primary());
      }

      assertThat(watch.stop().status()).isZero();
      spare.rollOplog(this::writeMuch);
      restart();
      assertGoesOnAfterAGap();
      assertGoesOnWithoutTheShard();
      assertGoesOnSplitDifferently();
      assertThat(watch.json("/api/alerts/history").valueStream())
          .filteredOn(alert -> !alert.path("change").asText().equals("updated"))
          .map(alert -> alert.path("id").asText() + " " + alert.path("state").asText())
          .containsExactlyInAnyOrderElementsOf(
              ALERTS.stream().map(id -> "default/" + id + " firing").toList());
    }
  }

  private void assertStreamsFrom(String member) {
    watch.eventually(60, () -> assertThat(spare.streaming()).containsExactly(member));
  }

  private void lagTheSecondary() throws Exception {
    String secondary = spare.secondary();
    assertStreamsFrom(secondary);
    spare.letTheSecondaryVote(false);
    cluster.hold(secondary, "stopReplProducer", true);
    // Longer than the shard window, which would be empty by now if time went on without writes.
    watch.eventually(90, () -> assertThat(lagSeconds()).isGreaterThan(32));
    assertThat(watch.firing()).containsExactlyInAnyOrderElementsOf(ALERTS);
    if (LONG_LAG) {
      assertShortLooksTurnToThePrimary();
      watch.eventually(120, () -> assertThat(watch.get("/health")).contains("feed_stale"));
      watch.eventually(120, () -> assertThat(lagSeconds()).isLessThan(30));
      assertThat(watch.err()).contains("has fallen behind");
      assertStreamsFrom(spare.primary());
    }
    cluster.hold(secondary, "stopReplProducer", false);
    spare.letTheSecondaryVote(true);
  }

  private void restartTheSecondary() throws Exception {
    String secondary = spare.secondary();
    spare.letTheSecondaryVote(false);
    watch.url();
    watch.eventually(120, () -> watch.get("/health/ready"));
    assertStreamsFrom(secondary);
    cluster.kill(secondary);
    cluster.restart(secondary);
    assertStreamsFrom(spare.primary());
    spare.letTheSecondaryVote(true);
  }

  private void assertShortLooksTurnToThePrimary() throws Exception {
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

  private long lagSeconds() throws Exception {
    return watch.json("/health").path("lagSeconds").asLong();
  }

  private void writeMuch() {
    insert("orders", 5, () -> new Document("k", 2500).append("fill", "x".repeat(200_000)));
  }

  /** It stays down until a connector has given up. */
  private void restartMongos() throws Exception {
    cluster.kill("mongos");
    try {
      watch.eventually(60, () -> assertThat(watch.err()).contains("will be restarted"));
    } finally {
      cluster.restart("mongos");
    }
  }

  /** The merged chunk remembers only the later move, so the earlier one is in the log alone. */
  private void moveAndEraseTheHistory() throws InterruptedException {
    move("merged", 1000, "shard2");
    // The log is exact to the second.
    Thread.sleep(1000);
    insert("merged", 25, () -> new Document("k", 1500));
    move("merged", 0, "shard2");
    cluster.admin("{mergeChunks: 'faults.merged', bounds: [{k: MinKey}, {k: MaxKey}]}");
  }

  private void replaceCollections() {
    for (String collection : List.of("again", "renamed")) {
      cluster.admin("{shardCollection: 'faults.%s', key: {k: 1}}", collection);
      insert(collection, 30, () -> new Document("k", "old"));
    }
    cluster.admin("{renameCollection: 'faults.renamed', to: 'faults.kept'}");
    insert("kept", 20, () -> new Document("k", "new"));
    cluster.collection("faults.again").drop();
    cluster.admin("{shardCollection: 'faults.again', key: {k: 1}}");
  }

  private void assertExactSince(BsonTimestamp from) throws Exception {
    watch.url();
    insert("again", 20, () -> new Document("k", "new"));
    paused = true;
    Map<String, String> shards = Map.of(SpareShard.NAME, spare.primary());
    watch.eventually(
        120,
        () -> {
          JsonNode writes = watch.json("/api/status").path("writes");
          assertThat(writes.at("/faults.again/shard0").asInt()).isEqualTo(50);
          assertThat(writes.at("/faults.merged/shard2").asInt()).isEqualTo(25);
          assertThat(writes).isEqualTo(cluster.writesSince(from, "faults", shards));
        });
    paused = false;
    JsonNode status = watch.json("/api/status");
    assertThat(status.at("/events/duplicates").asInt()).isPositive();
    assertThat(status.has("gaps")).isFalse();
    assertThat(watch.get("/metrics")).contains("faults.kept").doesNotContain("faults.renamed");
    assertThat(
            watch.json("/api/review?ns=faults.again").at("/keys/0/topValues").findValuesAsText("k"))
        .as("nothing is left of the dropped collection")
        .containsExactly("new");
  }

  private void assertGoesOnAfterAGap() {
    watch.eventually(
        120,
        () -> {
          JsonNode status = watch.json("/api/status");
          assertThat(status.at("/gaps/count").asInt()).isEqualTo(1);
          assertThat(status.at("/shards/shard1/writesPerSecond").asDouble()).isGreaterThan(15);
        });
    assertThat(watch.err()).contains("Gap in shardwatch.default.changes", "oplog has rolled over");
  }

  private void assertGoesOnWithoutTheShard() throws Exception {
    assertThat(watch.get("/metrics")).contains("shard=\"spare\"");
    move("orders", 2000, "shard0");
    spare.close();
    watch.eventually(
        120,
        () -> {
          insert("later", 1, Document::new);
          assertThat(watch.get("/metrics"))
              .contains("faults.later")
              .doesNotContain("shard=\"spare\"");
        });
  }

  private void assertGoesOnSplitDifferently() throws Exception {
    assertThat(watch.stop().status()).isZero();
    split = "faults.last";
    restart();
    watch.url();
    assertThat(watch.err()).contains("split differently");
    insert("last", 7, Document::new);
    watch.eventually(
        120,
        () ->
            assertThat(watch.json("/api/status").at("/writes/faults.last/shard0").asInt())
                .isEqualTo(7));
  }

  private void writeOneSecond() {
    if (!paused) {
      try {
        insert(
            "orders",
            40,
            () -> new Document("k", random.nextInt(10) < 7 ? 1500 : random.nextInt(3000)));
        insert("log", 2, Document::new);
      } catch (MongoException whileDown) {
        // The shards' own streams say which of these were written.
      }
    }
  }

  private void insert(String collection, int count, Supplier<Document> document) {
    cluster
        .collection("faults." + collection)
        .insertMany(
            Load.documents(count, i -> document.get()), new InsertManyOptions().ordered(false));
  }

  private void move(String collection, int key, String shard) {
    cluster.admin(
        "{moveChunk: 'faults.%s', find: {k: %d}, to: '%s', _waitForDelete: true}",
        collection, key, shard);
  }

  private void killSoon(int withinSeconds) throws InterruptedException {
    Thread.sleep(1000 + random.nextInt(1000 * withinSeconds));
    watch.close();
  }

  private void restart() throws IOException {
    watch =
        new Launched(
            directory,
            "watch",
            cluster.uri() + "/?serverSelectionTimeoutMS=5000",
            "--include=faults",
            "--split=" + split,
            "--port=0",
            "--min-shard-rate=10",
            // The faults stall shards and write large documents, which is not the load under test.
            "--min-write-bytes=1GB",
            "--min-busy-time=10",
            "--shard-window=20s",
            "--key-window=60s",
            "--fire-after=10s");
  }
}
