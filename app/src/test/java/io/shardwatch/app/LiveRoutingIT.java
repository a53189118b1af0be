package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.catalog.CatalogReader;
import io.shardwatch.model.mongo.routing.ZoneRange;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Changes the routing in every way while writing, under {@code watch} and {@code record} at once.
 */
@Order(6)
class LiveRoutingIT {
  @TempDir Path directory;
  private final Random random = new Random(2);
  private RealCluster cluster;

  @Test
  void bothCountWhatEachShardReallyTook() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'live', primaryShard: 'shard0'}");
    cluster.shardInThousands("live.moving", "k");
    cluster.collection("live.moving").createIndex(Document.parse("{k: 1, 'at.n': 1}"));
    BsonTimestamp from = cluster.now();

    try (var watch =
            new Launched(
                directory,
                "watch",
                cluster.uri(),
                "--port=0",
                "--include=live",
                "--exclude=live.skip*");
        var record =
            new Launched(
                directory, "record", cluster.uri(), "--include=live", "--exclude=live.skip*")) {
      watch.url();
      record.eventually(
          60, () -> assertThat(record.err()).contains("Recording to", "Shard totals are partial"));
      changeTheRouting();
      ObjectNode truth = (ObjectNode) cluster.writesSince(from, "live");
      assertThat(truth.remove("live.skipped")).isNotNull();

      watch.eventually(
          90, () -> assertThat(watch.json("/api/status").path("writes")).isEqualTo(truth));
      assertThat(watch.json("/api/status").path("partial").asBoolean()).isTrue();
      assertThat(record.stop().status()).isZero();
      Path recording = directory.resolve("recording");
      JsonNode replayed =
          Cli.run(
                  "replay",
                  recording.resolve("events.jsonl.gz"),
                  "--routing",
                  recording.resolve("routing.jsonl"),
                  "--format=json")
              .json();
      assertThat(replayed.path("writes")).isEqualTo(truth);
      assertThat(replayed.at("/load/pollerUp").asBoolean()).as("its polls are read back").isTrue();
    }
  }

  @Test
  void aNewZoneRangeIsReadWithinTenPolls() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'zoned', primaryShard: 'shard0'}");
    cluster.admin("{shardCollection: 'zoned.c', key: {k: 1}}");
    var reader = new CatalogReader(cluster.client());
    assertThat(zonesIn(reader)).isEmpty();
    cluster.admin("{addShardToZone: 'shard0', zone: 'east'}");
    try {
      cluster.admin("{updateZoneKeyRange: 'zoned.c', min: {k: 0}, max: {k: 5}, zone: 'east'}");

      assertThat(Stream.generate(() -> zonesIn(reader)).limit(10))
          .last()
          .isEqualTo(List.of("east"));
    } finally {
      cluster.client().getDatabase("zoned").drop();
      cluster.admin("{removeShardFromZone: 'shard0', zone: 'east'}");
    }
  }

  private static List<String> zonesIn(CatalogReader reader) {
    return reader.read().orElseThrow().layouts().stream()
        .filter(layout -> layout.namespace().equals("zoned.c"))
        .flatMap(layout -> layout.storage().zones().stream())
        .map(ZoneRange::zone)
        .toList();
  }

  private void changeTheRouting() {
    try (var load = new Load(() -> write("moving"))) {
      cluster.admin(
          "{moveRange: 'live.moving', min: {k: 500}, max: {k: 1000}, toShard: 'shard1',"
              + " waitForDelete: true}");
      cluster.admin("{mergeChunks: 'live.moving', bounds: [{k: 500}, {k: 2000}]}");
      cluster.admin(
          "{moveRange: 'live.moving', min: {k: 500}, max: {k: 2000}, toShard: 'shard2',"
              + " waitForDelete: true}");
      cluster.admin("{refineCollectionShardKey: 'live.moving', key: {k: 1, 'at.n': 1}}");
      cluster.admin(
          "{moveRange: 'live.moving', min: {k: 700, 'at.n': 5}, max: {k: 2000, 'at.n': MinKey},"
              + " toShard: 'shard1'}");
      cluster.admin(
          "{reshardCollection: 'live.moving', key: {'at.n': 'hashed'}, numInitialChunks: 6}");
    }
    write("moving", "plain", "relocated", "later", "skipped");
    cluster.admin("{moveCollection: 'live.relocated', toShard: 'shard2'}");
    cluster.shardInThousands("live.fresh", "k");
    cluster.collection("live.later").createIndex(new Document("k", 1));
    cluster.shardInThousands("live.later", "k");
    write("plain", "relocated", "later", "fresh");
    cluster.admin("{movePrimary: 'live', to: 'shard1'}");
    write("plain", "relocated", "later", "fresh");
  }

  private void write(String... collections) {
    for (String collection : collections) {
      cluster
          .collection("live." + collection)
          .insertMany(
              Load.documents(
                  40,
                  i ->
                      new Document("k", random.nextInt(3000))
                          .append(
                              "at", i % 8 == 0 ? null : new Document("n", random.nextInt(1000)))));
    }
  }
}
