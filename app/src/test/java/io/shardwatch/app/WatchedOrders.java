package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.MongoException;
import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Receiver;
import io.shardwatch.app.testing.SpareShard;
import io.shardwatch.model.ClusterTime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.bson.BsonTimestamp;
import org.bson.Document;

/**
 * A {@code watch} with two connectors, on a cluster with a spare shard, under writes that keep two
 * alerts firing. Its counts are checked stretch by stretch, so one wrong stretch spoils no other.
 */
final class WatchedOrders implements AutoCloseable {
  static final List<String> ALERTS = List.of("hot_shard/shard1", "hot_key/faults.orders");

  final RealCluster cluster = RealCluster.get();
  final Receiver receiver = new Receiver(0);
  final SpareShard spare;
  Launched watch;
  String split = "faults.orders";
  volatile boolean paused;

  private final Random random = new Random(6);
  private final Path directory;
  private final Load load;

  /** Where the present stretch began, and what had been counted by then. */
  private BsonTimestamp from;

  private Map<String, Integer> before = Map.of();

  WatchedOrders(Path directory) throws Exception {
    this.directory = directory;
    cluster.admin("{enableSharding: 'faults', primaryShard: 'shard0'}");
    cluster.shardInThousands("faults.orders", "k");
    cluster.shardInThousands("faults.merged", "k");
    spare = new SpareShard(cluster);
    move("orders", 2000, SpareShard.NAME);
    from = cluster.now();
    restart();
    load = new Load(this::writeOneSecond);
  }

  /** Starts a new process, after killing any that still runs. */
  void restart() throws IOException {
    if (watch != null) {
      watch.close();
    }
    watch =
        new Launched(
            directory,
            "watch",
            cluster.uri() + "/?serverSelectionTimeoutMS=5000",
            "--include=faults",
            "--split=" + split,
            "--port=0",
            "--webhook=" + receiver.url(),
            "--min-shard-rate=10",
            // The faults stall shards and write large documents, which is not the load under test.
            "--min-write-bytes=1GB",
            "--min-busy-time=10",
            "--shard-window=20s",
            "--key-window=60s",
            "--fire-after=10s");
    watch.url();
  }

  void killSoon(int withinSeconds) throws InterruptedException {
    Thread.sleep(1000 + random.nextInt(1000 * withinSeconds));
    watch.close();
  }

  /** Ends a stretch, and compares its counts with each shard's own change stream. */
  void assertExact() throws Exception {
    BsonTimestamp start = from;
    Map<String, Integer> earlier = before;
    paused = true;
    try {
      Map<String, Integer> counted = new TreeMap<>(endStretch());
      earlier.forEach((cell, writes) -> counted.merge(cell, -writes, Integer::sum));
      counted.values().removeIf(writes -> writes == 0);
      assertThat(counted)
          .isNotEmpty()
          .isEqualTo(
              cellsOf(
                  cluster.writesSince(start, "faults", Map.of(SpareShard.NAME, spare.primary()))));
      assertThat(watch.json("/api/status").has("gaps")).isFalse();
    } finally {
      paused = false;
    }
  }

  void insert(String collection, int count, Supplier<Document> document) {
    cluster
        .collection("faults." + collection)
        .insertMany(
            Load.documents(count, i -> document.get()), new InsertManyOptions().ordered(false));
  }

  void move(String collection, int key, String shard) {
    cluster.admin(
        "{moveChunk: 'faults.%s', find: {k: %d}, to: '%s', _waitForDelete: true}",
        collection, key, shard);
  }

  private Map<String, Integer> endStretch() throws Exception {
    synchronized (this) {
      // Past the last write, since a stream that starts at a time includes it.
      from = ClusterTime.of(cluster.now().getTime() + 1L, 0).toTimestamp();
    }
    Instant end = Instant.ofEpochSecond(from.getTime() + 1L);
    watch.eventually(
        180,
        () ->
            assertThat(Instant.parse(watch.json("/api/status").path("at").asText())).isAfter(end));
    before = cellsOf(watch.json("/api/status").path("writes"));
    return before;
  }

  private static Map<String, Integer> cellsOf(JsonNode writes) {
    Map<String, Integer> cells = new TreeMap<>();
    writes.forEachEntry(
        (namespace, byShard) ->
            byShard.forEachEntry(
                (shard, count) -> cells.put(namespace + ' ' + shard, count.asInt())));
    return cells;
  }

  private synchronized void writeOneSecond() {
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

  @Override
  public void close() throws Exception {
    load.close();
    watch.close();
    receiver.close();
    cluster.client().getDatabase("faults").drop();
    spare.close();
  }
}
