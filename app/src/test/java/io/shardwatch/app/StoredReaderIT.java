package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.OldSamples;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.stored.StoredReader;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.StoredCollection;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is read of a collection is true on a cluster that has old samples and orphans. */
@Order(5)
class StoredReaderIT {

  private static RealCluster cluster;

  @BeforeAll
  static void create() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'untidy', primaryShard: 'shard0'}");
  }

  @AfterAll
  static void drop() {
    cluster.client().getDatabase("untidy").drop();
    // Later tests would have to scan them.
    RealCluster.SHARDS.forEach(
        shard ->
            cluster
                .client(shard)
                .getDatabase("config")
                .getCollection("sampledQueries")
                .deleteMany(new Document()));
  }

  @Test
  void theNewestReadsAndEveryShapeOfWriteAreFoundAmongOldSamples() {
    assumeTrue(RealCluster.isAtLeast(7));
    String orders = "untidy.orders";
    cluster.admin("{shardCollection: '%s', key: {k: 1}}", orders);
    var samples = new OldSamples(cluster, orders);
    samples.add(
        "shard0",
        1,
        Duration.ofDays(6),
        "update",
        i -> "{updates: [{q: {k: 1, rare: 2}, u: {$set: {a: 1}}, multi: true, upsert: true}]}");
    samples.add("shard0", 6000, Duration.ofDays(5), "find", i -> "{filter: {k: 'old'}}");
    samples.add("shard1", 1000, Duration.ofHours(1), "find", i -> "{filter: {k: 'new'}}");
    samples.add(
        "shard1",
        500,
        Duration.ofHours(1),
        "update",
        i -> "{updates: [{q: {k: %d}, u: {k: 1, b: 'private'}, upsert: true}]}".formatted(i));
    samples.add(
        "shard1",
        9,
        Duration.ofHours(1),
        "findAndModify",
        i ->
            "{query: {k: 1, c: 2}, update: [{$set: {%s: 1}}, {$addFields: {f: 1}}]}"
                .formatted(i == 0 ? "d" : "e"));
    samples.add(
        "shard2",
        3,
        Duration.ofHours(1),
        "delete",
        i ->
            "{deletes: [{q: {k: {$in: %s}}, limit: 0}]}"
                .formatted(IntStream.range(0, 9000).boxed().toList()));

    List<Query> queries = read(orders).details().queries();

    assertThat(queries)
        .filteredOn(query -> !query.write())
        .extracting(Query::parsed, Query::count)
        .containsExactly(tuple(BsonDocument.parse("{k: 'new'}"), 7000.0));
    Map<WriteKind, Double> writes =
        queries.stream()
            .filter(Query::write)
            .collect(Collectors.groupingBy(Query::kind, Collectors.summingDouble(Query::count)));
    writes.replaceAll((kind, count) -> Math.rint(count));
    assertThat(writes)
        .isEqualTo(
            Map.of(
                WriteKind.UPSERT_MANY,
                1.0,
                WriteKind.UPSERT_ONE,
                500.0,
                WriteKind.FIND_AND_MODIFY,
                9.0,
                WriteKind.MANY,
                3.0));
    assertThat(queries)
        .allMatch(Query::hasKnownFilter)
        .filteredOn(query -> query.kind() == WriteKind.FIND_AND_MODIFY)
        .flatMap(Query::mayUpdate)
        .containsOnly("d", "e", "f");
  }

  @Test
  @Tag("full")
  void writesThatThereIsNoRoomForAreKnownToBeUnknown() {
    assumeTrue(RealCluster.isAtLeast(7));
    List.of("untidy.long", "untidy.varied")
        .forEach(name -> cluster.admin("{shardCollection: '%s', key: {k: 1}}", name));
    new OldSamples(cluster, "untidy.long")
        .add(
            "shard0",
            2,
            Duration.ofDays(1),
            "update",
            i -> "{updates: [{q: {k: '%s'}, u: {$set: {a: 1}}}]}".formatted("x".repeat(40_000)));
    new OldSamples(cluster, "untidy.varied")
        .add(
            "shard1",
            5100,
            Duration.ofDays(1),
            "update",
            "{updates: [{q: {k: 1}, u: {$set: {f%d: 1}}}]}"::formatted);
    Map.of("untidy.long", 2.0, "untidy.varied", 5100.0)
        .forEach(
            (name, count) -> {
              List<Query> queries = read(name).details().queries();
              assertThat(queries.stream().mapToDouble(Query::count).sum())
                  .isCloseTo(count, within(0.01));
              assertThat(queries)
                  .filteredOn(query -> !query.hasKnownFilter())
                  .flatMap(Query::mayUpdate)
                  .containsOnly(CollectionDetails.OTHER_FIELD);
            });
  }

  @Test
  void aValueThatHasJustMovedIsMeasuredWithoutItsOrphans() {
    String files = "untidy.files";
    cluster.admin("{shardCollection: '%s', key: {k: 1}}", files);
    cluster.admin("{configureCollectionBalancing: '%s', chunkSize: 1}", files);
    cluster
        .collection(files)
        .insertMany(
            Load.documents(
                400, i -> new Document("k", i < 300 ? 7 : -i).append("fill", new byte[5000])));
    cluster.hold("shard0", "suspendRangeDeletion", true);
    try {
      cluster.admin("{moveRange: '%s', min: {k: 7}, max: {k: MaxKey}, toShard: 'shard1'}", files);
      long withOrphans =
          cluster
              .admin("{dataSize: '%s', keyPattern: {k: 1}, min: {k: 7}, max: {k: 8}}", files)
              .getNumber("size")
              .longValue();
      assertThat(withOrphans).isGreaterThan(3_000_000);
      assertThat(read(files).sample().probes().values())
          .extracting(StoredSample.Measured::bytes)
          .containsExactly(withOrphans / 2);
    } finally {
      cluster.hold("shard0", "suspendRangeDeletion", false);
    }
  }

  private static StoredCollection read(String namespace) {
    try (MongoClient monitor = MongoClients.create(cluster.uri())) {
      return new StoredReader(
              monitor, new Scope(List.of(NamespaceGlob.parse(namespace)), List.of(), Map.of()))
          .read(namespace, StoredReader.USUAL_DOCUMENTS);
    }
  }
}
