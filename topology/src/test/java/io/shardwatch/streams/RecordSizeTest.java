package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.explain.Json;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.engine.Reviews;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.CatalogParts;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.state.Shelf;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.state.KeyValueStore;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka refuses a record over 1 MB, and a topology that is refused stops at every restart. */
class RecordSizeTest {
  private static final int KAFKA_LIMIT = 1_000_000;
  private static final long START = 1_700_000_000;
  private static final String NAMESPACE = "app.orders";
  private static final UUID ID = new UUID(1, 1);

  private final Random random = new Random(23);
  @TempDir Path stateDir;

  @Test
  void aReviewOfLongQueriesIsSavedWhole() {
    Catalog catalog = catalogWith(List.of(), false);
    List<CollectionDetails.Query> queries = Stream.generate(this::longQuery).limit(100).toList();
    catalog.apply(
        new CatalogEntry.Details(
            NAMESPACE, CollectionDetails.UNKNOWN.withQueries(queries), ClusterTime.of(START, 0)));
    try (var driven = new DrivenTopology(catalog, stateDir, START + 400)) {
      play(driven, i -> key(i % 3 == 0 ? text(8) : "hot", new BsonObjectId()));
      assertThat(savedReviews(driven))
          .isNotEmpty()
          .allSatisfy(
              review -> {
                assertThat(review.json().length()).isGreaterThan(KAFKA_LIMIT);
                assertThat(Json.parse(review.json()).at("/keys/0/queries")).hasSize(100);
              });
      assertEveryRecordFits(driven);
    }
  }

  @Test
  void anAlertOnChunksWithLongBoundsComesWithoutItsScript() {
    List<String> bounds = Stream.generate(() -> text(60_000)).limit(21).sorted().toList();
    try (var driven = new DrivenTopology(catalogWith(bounds, true), stateDir, START + 400)) {
      play(driven, i -> key(text(8), new BsonObjectId()));
      List<ObjectNode> alerts = assertEveryRecordFits(driven);
      assertThat(alerts)
          .filteredOn(alert -> alert.at("/plan/cure").asText().equals("split"))
          .isNotEmpty()
          .allSatisfy(
              alert -> {
                assertThat(alert.path("shortened").asBoolean()).isTrue();
                assertThat(alert.path("commands").asText()).isEmpty();
                assertThat(alert.path("plan").has("steps")).isFalse();
                assertThat(alert.path("remedy").asText()).endsWith("the incident's page has it.");
              });
      assertThat(savedReviews(driven))
          .isNotEmpty()
          .allSatisfy(review -> assertThat(review.json().length()).isLessThanOrEqualTo(4 << 20));
    }
  }

  @Test
  void aLayoutWithLongBoundsCrossesTheCatalogTopicInPartsThatExpireWithIt() {
    List<String> bounds = Stream.generate(() -> text(60_000)).limit(21).sorted().toList();
    ClusterTime time = ClusterTime.of(START, 0);
    CatalogEntry.Layout layout = catalogWith(bounds, true).layoutAt(NAMESPACE, time);
    Map<String, byte[]> records = CatalogParts.recordsOf(layout, time);
    assertThat(records.values()).hasSize(3).allMatch(value -> value.length < KAFKA_LIMIT);

    var catalog = new Catalog();
    var store = new CatalogStore(catalog);
    records.forEach((key, value) -> store.restore(key.getBytes(UTF_8), value));
    assertThat(catalog.layoutAt(NAMESPACE, time)).isEqualTo(layout);

    ClusterTime later = ClusterTime.of(START + 1, 0);
    assertThat(catalog.expired(later)).isEmpty();
    catalog.remove(layout.key());
    assertThat(catalog.expired(later)).containsExactlyInAnyOrderElementsOf(records.keySet());
  }

  /** Just under the length at which a sketch cuts a value, and far over it. */
  @ParameterizedTest
  @ValueSource(ints = {150, 10_000})
  void sketchesOfLongKeysFit(int length) {
    try (var driven = new DrivenTopology(catalogWith(List.of(), false), stateDir, START + 400)) {
      for (int i = 0; i < 1500; i++) {
        BsonDocument key =
            key(text(length), new BsonString(text(length)))
                .append("_id", new BsonString(text(2 * length)));
        driven.send(
            write(i % 2 == 0 ? Operation.INSERT : Operation.UPDATE, START + i / 1400 * 60, i, key),
            START + 400);
      }
      assertThat(driven.settled().events().counted()).isEqualTo(1500);
      assertEveryRecordFits(driven);
    }
  }

  @Test
  void aValueOfAnySizeIsStoredReplacedAndDeleted() {
    try (var driven = new DrivenTopology(new Catalog(), stateDir, START)) {
      KeyValueStore<String, byte[]> store =
          driven.driver.getKeyValueStore(MonitorTopology.JUDGE_STORE);
      for (int length : List.of(3_000_000, 1_000_000, 10, 2_000_000)) {
        String value = text(length);
        // Opened anew each time, as after a restart.
        new StoreShelves(store).open("texts", String.class).put("k", value);
        Shelf<String> shelf = new StoreShelves(store).open("texts", String.class);
        assertThat(shelf.values("")).containsExactly(value);
        assertThat(new SplitStore(store).keys("part/", 10))
            .hasSize(length == 10 ? 0 : length / Limits.RECORD_BYTES + 1);
      }
      new StoreShelves(store).open("texts", String.class).delete("k");
      assertThat(List.of("texts/", "part/"))
          .flatMap(prefix -> new SplitStore(store).keys(prefix, 10))
          .isEmpty();
    }
  }

  private void play(DrivenTopology driven, IntFunction<BsonDocument> key) {
    for (int i = 0; i < 1600; i++) {
      driven.send(write(Operation.INSERT, START + i / 4, i, key.apply(i)), START + 400);
    }
    driven.settled();
    driven.driver.advanceWallClockTime(Duration.ofMinutes(5));
  }

  private static List<Reviews.Saved> savedReviews(DrivenTopology driven) {
    return new Reviews(
            new StoreShelves(
                driven.driver.<String, byte[]>getKeyValueStore(MonitorTopology.JUDGE_STORE)))
        .savedFor(NAMESPACE);
  }

  /** Returns the alerts. */
  private static List<ObjectNode> assertEveryRecordFits(DrivenTopology driven) {
    List<ObjectNode> alerts = new ArrayList<>();
    assertThat(driven.driver.producedTopicNames())
        .containsAll(MonitorTopology.changelogs(DrivenTopology.TOPICS));
    for (String topic : driven.driver.producedTopicNames()) {
      var bytes = new ByteArrayDeserializer();
      for (var record : driven.driver.createOutputTopic(topic, bytes, bytes).readRecordsToList()) {
        int size =
            Stream.concat(
                    Stream.of(record.key(), record.value()),
                    Stream.of(record.headers().toArray()).map(Header::value))
                .filter(Objects::nonNull)
                .mapToInt(part -> part.length)
                .sum();
        assertThat(size).as(topic).isLessThan(KAFKA_LIMIT);
        if (topic.equals(DrivenTopology.TOPICS.alerts())) {
          alerts.add(Json.parse(new String(record.value(), UTF_8)));
        }
      }
    }
    return alerts;
  }

  /** With the key {tenant: 1, ref: 1}, cut at those tenants. */
  private static Catalog catalogWith(List<String> bounds, boolean jumbo) {
    var chunks = new BsonArray();
    for (int i = 0; i <= bounds.size(); i++) {
      chunks.add(
          new BsonDocument("uuid", new BsonBinary(ID))
              .append(
                  "min",
                  bound(
                      i == 0 ? new BsonMinKey() : new BsonString(bounds.get(i - 1)),
                      new BsonMinKey()))
              .append(
                  "max",
                  i == bounds.size()
                      ? bound(new BsonMaxKey(), new BsonMaxKey())
                      : bound(new BsonString(bounds.get(i)), new BsonMinKey()))
              .append("shard", new BsonString("s" + i % 4))
              .append("jumbo", BsonBoolean.valueOf(jumbo)));
    }
    BsonDocument snapshot =
        BsonDocument.parse(
            """
            {at: Timestamp(1, 0), serverVersion: '8.0.23', shards: [{_id: 's0'}, {_id: 's1'}, {_id: 's2'}, {_id: 's3'}],
             databases: [{_id: 'app', primary: 's0'}],
             collections: [{_id: '%s', uuid: UUID('%s'), key: {tenant: 1, ref: 1}}]}
            """
                .formatted(NAMESPACE, ID));
    return Catalog.of(List.of(Snapshot.parse(snapshot.append("chunks", chunks))));
  }

  private CollectionDetails.Query longQuery() {
    var ids = new BsonArray(Stream.generate(BsonObjectId::new).limit(120).toList());
    return CollectionDetails.Query.of(
        new BsonDocument("ref", new BsonDocument("$in", ids)), null, false, null, 1);
  }

  private static BsonDocument bound(BsonValue tenant, BsonValue ref) {
    return new BsonDocument("tenant", tenant).append("ref", ref);
  }

  private static BsonDocument key(String tenant, BsonValue ref) {
    return bound(new BsonString(tenant), ref).append("_id", new BsonObjectId());
  }

  private static FeedRecord.Write write(
      Operation operation, long second, int increment, BsonDocument key) {
    return new FeedRecord.Write(
        operation, ClusterTime.of(second, increment), NAMESPACE, ID, key, null, 100);
  }

  private String text(int length) {
    return random
        .ints(length, 'a', 'z' + 1)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
