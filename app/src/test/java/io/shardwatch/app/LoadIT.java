package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.ChangePipeline;
import io.shardwatch.connectors.stored.LoadPoller;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.Document;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is polled and what the change stream gives is what a real cluster was sent. */
class LoadIT {
  private static final String ORDERS = "polled.orders";
  private static final Scope SCOPE =
      new Scope(
          List.of(NamespaceGlob.parse("polled")),
          List.of(NamespaceGlob.parse("polled.secret")),
          Map.of());

  private static RealCluster cluster;
  private static MongoDatabase database;

  @BeforeAll
  static void create() throws Exception {
    cluster = RealCluster.get();
    database = cluster.client().getDatabase("polled");
    // With this in place of clusterMonitor, MongoDB refuses the one call.
    cluster.admin(
        "{createRole: 'bucketStats', roles: [], privileges: [{resource: {db: 'polled',"
            + " system_buckets: ''}, actions: ['collStats']}]}");
    cluster.createUser(
        "mongos",
        "load-reader",
        "'bucketStats', {role: 'read', db: 'config'}, {role: 'read', db: 'polled'}");
    cluster.admin("{enableSharding: 'polled', primaryShard: 'shard0'}");
    cluster.shardInThousands(ORDERS, "k");
    cluster.admin(
        "{shardCollection: 'polled.spread', key: {m: 1}, timeseries: {timeField: 'at', metaField:"
            + " 'm'}}");
    cluster.admin("{split: 'polled.system.buckets.spread', middle: {meta: 1000}}");
    cluster.admin("{moveChunk: 'polled.system.buckets.spread', find: {meta: 1000}, to: 'shard2'}");
    Stream.of(
            "{create: 'series', timeseries: {timeField: 'at', metaField: 'm'}}",
            "{create: 'plain'}",
            "{create: 'secret'}",
            "{create: 'view', viewOn: 'plain', pipeline: []}")
        .forEach(command -> database.runCommand(BsonDocument.parse(command)));
    // So that the shards have their routing, and retry nothing later.
    send(1);
  }

  @AfterAll
  static void drop() {
    database.drop();
  }

  @Test
  void bothFormsCountWhatWasSent() throws Exception {
    try (MongoClient monitor = MongoClients.create(cluster.uri());
        MongoClient reader =
            MongoClients.create(cluster.uriOf("mongos", "load-reader", RealCluster.PASSWORD))) {
      assertThatThrownBy(
              () ->
                  reader
                      .getDatabase("admin")
                      .aggregate(
                          List.of(
                              BsonDocument.parse("{$_internalAllCollectionStats: {stats: {}}}")))
                      .first())
          .hasMessageContaining("Unauthorized");
      assertThat(
              monitor
                  .getDatabase("polled")
                  .getCollection("system.buckets.spread")
                  .aggregate(List.of(BsonDocument.parse("{$collStats: {latencyStats: {}}}"))))
          .as("the documented roles allow the other form too")
          .hasSize(2);
      var inOneCall = new LoadPoller(monitor, SCOPE);
      var inTurns = new LoadPoller(reader, SCOPE);
      // In this order, so that the one call does not count the other form's reads.
      assertThat(List.of(next(inTurns), next(inOneCall))).noneMatch(poll -> poll.knows("shard0"));

      send(20);
      cluster.collection(ORDERS).createIndex(new Document("built", 1));

      assertThat(List.of(next(inOneCall), next(inTurns))).allSatisfy(LoadIT::assertCounted);
    }
  }

  @Test
  void anUpdateGivesTheSizeOfItsFieldsAndNotTheirContent() {
    MongoCollection<Document> plain = cluster.collection("polled.plain");
    String text = "private".repeat(100);
    plain.insertOne(new Document("_id", 1).append("other", "x".repeat(5000)));
    try (var stream =
        plain
            .watch(ChangePipeline.of(Scope.ALL))
            .withDocumentClass(RawBsonDocument.class)
            .cursor()) {
      plain.updateOne(Filters.eq(1), Updates.set("note", text));
      RawBsonDocument event = stream.next();

      assertThat(event.toJson()).doesNotContain("private", "note");
      assertThat(((FeedRecord.Write) FeedDecoder.decode(null, BsonBytes.of(event))).bytes())
          .isEqualTo(BsonBytes.of(new BsonDocument("note", new BsonString(text))).length);
    }
  }

  private static void send(int rounds) {
    for (int round = 0; round < rounds; round++) {
      IntStream.of(1, 2, 3, 4, 5, 1001, 1002)
          .forEach(k -> cluster.collection(ORDERS).find(Filters.eq("k", k)).first());
      database.getCollection("view").find().first();
      database.getCollection("secret").find().first();
      for (String series : List.of("series", "spread")) {
        database.getCollection(series).insertOne(new Document("at", new Date()).append("m", 1500));
        database.getCollection(series).find(Filters.eq("m", 1500)).first();
      }
    }
  }

  private static void assertCounted(LoadPoll poll) {
    System.out.println("Polled: " + poll);
    assertThat(RealCluster.SHARDS).allMatch(poll::knows);
    assertThat(poll.timeSeries()).containsExactly("polled.series", "polled.spread");
    assertThat(poll.work())
        .containsOnlyKeys(ORDERS, "polled.plain", "polled.series", "polled.spread");
    assertThat(poll.work().get(ORDERS)).containsOnlyKeys("shard0", "shard1");
    assertCounted(poll, ORDERS, "shard0", 100, 0);
    assertCounted(poll, ORDERS, "shard1", 40, 0);
    assertCounted(poll, "polled.plain", "shard0", 20, 0);
    assertCounted(poll, "polled.series", "shard0", 20, 20);
    assertCounted(poll, "polled.spread", "shard2", 20, 20);
  }

  private static void assertCounted(
      LoadPoll poll, String namespace, String shard, long reads, long writes) {
    Work work = poll.work().get(namespace).get(shard);
    assertThat(work.reads()).as(namespace).isCloseTo(reads, withinPercentage(2));
    assertThat(work.writes()).as(namespace).isEqualTo(writes);
    assertThat(work.readMicros()).as(namespace).isBetween(reads, 1000 * poll.millis());
  }

  private static LoadPoll next(LoadPoller poller) throws InterruptedException {
    for (int tries = 0; tries < 60; tries++) {
      Optional<LoadPoll> poll = poller.next();
      if (poll.isPresent()) {
        return poll.get();
      }
    }
    throw new AssertionError("no poll in 30 s");
  }
}
