package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.ConnectorConfig;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.key.MongoHash;
import io.shardwatch.model.mongo.routing.Balancing;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.StoredSample;
import io.shardwatch.model.state.RecordFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.Document;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog connector, on Connect, learns what a real cluster stores and gives away no more. */
@Order(4)
class StoredDataIT {
  private static final String PRIVATE = "must-stay-in-mongodb";
  private static final String ORDERS = "stored.orders";
  private static final String USERS = "stored.users";
  private static final String CLUSTERED = "stored.clustered";
  private static final int[] ORDERS_BY_SHARD = {4500, 1400, 100};

  /** Its user may read only the included database. */
  private static final Topics READER = new Topics("reader");

  /** Its user may read no database. */
  private static final Topics NO_ROLE = new Topics("no-role");

  /** Its samples topic does not exist. */
  private static final Topics NO_TOPIC = new Topics("no-topic");

  @TempDir Path directory;
  private RealCluster cluster;
  private KafkaAccess kafka;

  @Test
  void detailsAndSamplesAreTrueAndDiscreet() throws Exception {
    cluster = RealCluster.get();
    fill();
    try (var broker = new EmbeddedBroker(directory.resolve("kafka"))) {
      kafka = broker.access();
      TopicSetup.ensure(kafka, READER, List.of());
      TopicSetup.ensure(kafka, NO_ROLE, List.of());
      Kafkas.createTopic(kafka, NO_TOPIC.catalog(), 1);
      try (var connect = connect()) {
        start(connect, READER, "stored-reader", "stored.secret");
        start(connect, NO_ROLE, "stored-none", "stored.secret");
        start(connect, NO_TOPIC, "stored-reader", "stored.secret");
        eventually(() -> assertThat(samples(READER)).containsOnlyKeys(ORDERS, USERS, CLUSTERED));
        eventually(this::assertDetails);
        assertSamples();
        assertAMigrationAndTheBalancerAreFollowed();
        assertThat(catalog(READER).detailsOf(ORDERS).queries())
            .as("the connector's own reads are left out")
            .allMatch(Query::write);
        assertThat(samples(NO_ROLE)).isEmpty();
        assertThat(catalog(NO_ROLE).detailsOf(ORDERS).indexes()).isNull();
        ClusterTime now = ClusterTime.of(cluster.now());
        eventually(() -> assertThat(catalog(NO_TOPIC).completeAsOf()).isGreaterThan(now));
        assertThat(connect.failures()).isEmpty();
      }
      cluster.collection(CLUSTERED).drop();
      try (var connect = connect()) {
        start(connect, READER, "stored-reader", USERS);
        eventually(() -> assertThat(samples(READER)).containsOnlyKeys(ORDERS, "stored.secret"));
      }
      assertThat(Kafkas.readAll(kafka, Pattern.compile("shardwatch.*")))
          .noneMatch(
              record ->
                  record.value() != null && new String(record.value(), UTF_8).contains(PRIVATE));
    } finally {
      cluster.admin("{configureQueryAnalyzer: '%s', mode: 'off'}", ORDERS);
      cluster.client().getDatabase("stored").drop();
      cluster.client().getDatabase("unwatched").drop();
    }
  }

  private void fill() {
    cluster.createUser("mongos", "stored-reader", "'clusterMonitor', {role: 'read', db: 'stored'}");
    cluster.createUser("mongos", "stored-none", "'clusterMonitor'");
    cluster.shardInThousands(ORDERS, "tenant");
    cluster.admin("{configureQueryAnalyzer: '%s', mode: 'full', samplesPerSecond: 50}", ORDERS);
    Stream.of(
            "{createIndexes: 'orders', indexes: [{name: 'u', key: {tenant: 1, no: 1}, unique:"
                + " true}, {name: 'h', key: {'buyer.id': 1}, hidden: true}]}",
            "{create: 'users', collation: {locale: 'fr'}}",
            "{createIndexes: 'users', indexes: [{name: 'u', key: {email: 1}, unique: true,"
                + " collation: {locale: 'simple'}}]}",
            "{insert: 'users', documents: [{_id: 1, email: '%s'}, {_id: 2}, {_id: 3, email: ['a']}]}"
                .formatted(PRIVATE),
            "{create: 'clustered', clusteredIndex: {key: {_id: 1}, unique: true}}",
            "{create: 'view', viewOn: 'orders', pipeline: []}",
            "{create: 'series', timeseries: {timeField: 'at'}}",
            "{create: 'secret'}")
        .forEach(this::run);
    cluster.collection("unwatched.things").insertOne(new Document("_id", PRIVATE));
    for (int shard = 0; shard < ORDERS_BY_SHARD.length; shard++) {
      cluster
          .collection(ORDERS)
          .withDocumentClass(BsonDocument.class)
          .insertMany(
              IntStream.range(10_000 * shard, 10_000 * shard + ORDERS_BY_SHARD[shard])
                  .mapToObj(StoredDataIT::order)
                  .toList());
    }
    // Each mongos learns of the analyzer, and then samples a share of what it sees.
    eventually(
        () -> {
          run(
              "{update: 'orders', updates: [{q: {tenant: 0, no: '%s'}, u: {$set: {tenant: 0}}, upsert: true}]}"
                  .formatted(order(0).getString("no").getValue()));
          run("{delete: 'orders', deletes: [{q: {note: 'not %s'}, limit: 0}]}".formatted(PRIVATE));
          assertThat(
                  cluster
                      .client()
                      .getDatabase("admin")
                      .aggregate(
                          List.of(
                              BsonDocument.parse(
                                  "{$listSampledQueries: {namespace: '%s'}}".formatted(ORDERS))))
                      .map(sample -> sample.getString("cmdName")))
              .contains("update", "delete");
        });
  }

  /** All are of one size. Each 10,000 ids are on a shard of their own, half with an even tenant. */
  private static BsonDocument order(int id) {
    return BsonDocument.parse(
        "{_id: %d, tenant: %d, no: '%s-%05d', buyer: {id: %d, name: '%s'}, note: '%s'}"
            .formatted(id, id / 10_000 * 1000 + id % 2, PRIVATE, id, id % 77, PRIVATE, PRIVATE));
  }

  private void assertDetails() {
    Catalog catalog = catalog(READER);
    assertThat(Stream.of(ORDERS, USERS, CLUSTERED).map(catalog::detailsOf)).doesNotContainNull();
    assertThat(
            Stream.of("stored.view", "stored.series", "stored.secret", "unwatched.things")
                .map(catalog::detailsOf))
        .containsOnlyNulls();
    CollectionDetails orders = catalog.detailsOf(ORDERS);
    assertThat(orders.collated()).isFalse();
    assertThat(orders.indexes())
        .contains(
            new Index(List.of("tenant", "no"), -1, true, true),
            new Index(List.of("buyer.id"), -1, false, false));
    assertThat(orders.queries())
        .extracting(Query::kind, Query::parsed)
        .contains(
            tuple(WriteKind.UPSERT_ONE, BsonDocument.parse("{tenant: 0, no: '(value)'}")),
            tuple(WriteKind.MANY, BsonDocument.parse("{note: '(value)'}")));
    assertOrdersByShard(4500, 1400, 100);
    assertThat(catalog.detailsOf(USERS).collated()).isTrue();
    assertThat(catalog.detailsOf(USERS).indexes())
        .contains(new Index(List.of("email"), -1, true, true));
    assertThat(catalog.detailsOf(CLUSTERED).indexes()).isNotEmpty().noneMatch(Index::unique);
  }

  private void assertSamples() {
    StoredSample orders = samples(READER).get(ORDERS);
    assertThat(orders.fields()).containsExactly("_id", "tenant", "buyer.id");
    assertThat(orders.hashedFields()).containsExactly("no", "note");
    assertThat(orders.documents())
        .hasSize(2000)
        .doesNotHaveDuplicates()
        .allSatisfy(
            row -> {
              BsonDocument order = order(row.values().field(0).asInt32().getValue());
              KeyValue values =
                  KeyValue.of(
                      order.get("_id"),
                      order.get("tenant"),
                      order.getDocument("buyer").get("id"),
                      hash(order.get("no")),
                      hash(order.get("note")));
              assertThat(row)
                  .isEqualTo(new StoredSample.Document(values, BsonBytes.of(order).length));
            });
    // The first shard has three quarters. The margin is six standard deviations.
    assertThat(orders.documents())
        .filteredOn(row -> row.values().field(0).asInt32().getValue() < 10_000)
        .hasSizeBetween(1400, 1600);
    assertThat(samples(READER).get(USERS).documents())
        .extracting(StoredSample.Document::values)
        .containsExactlyInAnyOrder(
            KeyValue.of(new BsonInt32(1), hash(new BsonString(PRIVATE))),
            KeyValue.of(new BsonInt32(2), hash(BsonNull.VALUE)),
            KeyValue.of(new BsonInt32(3), new BsonArray()));
  }

  private void assertAMigrationAndTheBalancerAreFollowed() {
    assertThat(balancing()).isEqualTo(Balancing.OFF_FOR_THE_CLUSTER);
    cluster.admin("{configureCollectionBalancing: '%s', enableBalancing: false}", ORDERS);
    cluster.admin(
        "{moveRange: '%s', min: {tenant: 2001}, max: {tenant: MaxKey}, toShard: 'shard1'}", ORDERS);
    eventually(() -> assertOrdersByShard(4500, 1450, 50));
    assertThat(balancing()).isEqualTo(Balancing.OFF_FOR_THE_COLLECTION);
  }

  private void assertOrdersByShard(long first, long second, long third) {
    int bytes = BsonBytes.of(order(0)).length;
    assertThat(catalog(READER).detailsOf(ORDERS).sizes().dataBytesByShard())
        .isEqualTo(
            Map.of("shard0", first * bytes, "shard1", second * bytes, "shard2", third * bytes));
  }

  private Balancing balancing() {
    Catalog catalog = catalog(READER);
    return catalog.layoutAt(ORDERS, catalog.completeAsOf()).storage().balancing();
  }

  private EmbeddedConnect connect() {
    return new EmbeddedConnect(kafka, directory.resolve("connect.offsets"));
  }

  private void start(EmbeddedConnect connect, Topics topics, String user, String excluded)
      throws InterruptedException {
    var scope =
        new Scope(
            List.of(NamespaceGlob.parse("stored")),
            List.of(NamespaceGlob.parse(excluded)),
            Map.of(ORDERS, List.of(KeyPattern.parse("{'buyer.id': 1}"))));
    connect.start(
        ConnectorConfig.catalog(
            cluster.uriOf("mongos", user, RealCluster.PASSWORD), topics.catalog(), scope));
  }

  private Catalog catalog(Topics topics) {
    var catalog = new Catalog();
    Kafkas.readAll(kafka, Pattern.compile(Pattern.quote(topics.catalog())))
        .forEach(
            record -> catalog.apply(RecordFormat.FIRST.read(record.value(), CatalogEntry.class)));
    return catalog;
  }

  private Map<String, StoredSample> samples(Topics topics) {
    Map<String, StoredSample> samples = new HashMap<>();
    for (var record : Kafkas.readAll(kafka, Pattern.compile(Pattern.quote(topics.samples())))) {
      samples.compute(
          new String(record.key(), UTF_8),
          (namespace, old) ->
              record.value() == null
                  ? null
                  : RecordFormat.FIRST.read(record.value(), StoredSample.class));
    }
    return samples;
  }

  private void run(String command) {
    BsonDocument reply =
        cluster
            .client()
            .getDatabase("stored")
            .runCommand(BsonDocument.parse(command), BsonDocument.class);
    assertThat(reply).doesNotContainKey("writeErrors");
  }

  private static BsonValue hash(BsonValue value) {
    return new BsonInt64(MongoHash.of(value));
  }

  private static void eventually(ThrowingRunnable check) {
    await()
        .atMost(Duration.ofSeconds(45))
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(check);
  }
}
