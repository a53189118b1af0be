package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.stored.StoredReader;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.KeyValue;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The commands that take one look at a real cluster, which was loaded beforehand. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CheckIT {
  private static final String TENANTS = "checked.tenants";
  private static final String RISING = "checked.events";
  private static final String COARSE = "checked.tickets";
  private static final String HEALTHY = "checked.healthy";
  private static final int JUMBO = 7;

  private static final Random RANDOM = new Random(13);
  private static RealCluster cluster;
  private static double jumboBytes;

  @TempDir Path directory;

  @BeforeAll
  static void load() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'checked', primaryShard: 'shard0'}");
    cluster
        .collection(TENANTS)
        .createIndex(new Document("tenant", 1).append("no", 1), new IndexOptions().unique(true));
    cluster.admin("{shardCollection: '%s', key: {tenant: 1}}", TENANTS);
    cluster.admin("{configureCollectionBalancing: '%s', chunkSize: 1}", TENANTS);
    cluster.admin("{shardCollection: '%s', key: {at: 1}}", RISING);
    cluster.admin("{shardCollection: '%s', key: {status: 1}}", COARSE);
    cluster.shardInThousands(HEALTHY, "customer");
    cluster.admin("{configureCollectionBalancing: '%s', chunkSize: 1}", HEALTHY);
    // More than a probe reads, in documents that are larger than the others and grow with time.
    insert(
        TENANTS,
        4000,
        i ->
            new Document("tenant", i % 2 == 0 ? JUMBO : 8 + RANDOM.nextInt(400))
                .append("no", i)
                .append("fill", "x".repeat(i % 2 == 0 ? 6000 + 2 * i : 300)));
    insert(RISING, 1500, i -> new Document("at", new Date(1_700_000_000_000L + 1000L * i)));
    insert(COARSE, 1500, i -> new Document("status", "s" + RANDOM.nextInt(4)));
    insert(
        HEALTHY,
        9000,
        i ->
            new Document("customer", RANDOM.nextInt(3000))
                .append("land", i % 10 < 6 ? "uk" : "l" + i % 97));
    // A look starts with the slice that is under way, by a clock that may be 2 s behind.
    long idleFrom = Slices.startOf(Instant.now().getEpochSecond()) + Slices.SECONDS + 3;
    letTheBalancerFlagAChunk();
    await().atMost(Duration.ofSeconds(20)).until(() -> Instant.now().getEpochSecond() >= idleFrom);
    jumboBytes =
        cluster
            .admin(
                "{dataSize: '%s', keyPattern: {tenant: 1}, min: {tenant: 7}, max: {tenant: 8}}",
                TENANTS)
            .getNumber("size")
            .doubleValue();
  }

  @AfterAll
  static void drop() {
    cluster.client().getDatabase("checked").drop();
  }

  @Test
  @Order(1)
  void aReviewTriesAKeyWithoutAnIndexOnTheStoredDocuments() {
    JsonNode review =
        Cli.run(
                "review",
                HEALTHY,
                "--mongodb-uri",
                cluster.uri(),
                "--key={land: 1}",
                "--duration=1s",
                "--format=json")
            .json();

    assertThat(review.path("basis").asText()).contains("stored documents");
    assertThat(review.path("verdict").asText()).isEqualTo("keep");
    assertThat(review.at("/keys/1/topValues/0/value/land").asText()).isEqualTo("uk");
    assertThat(review.at("/keys/1/topValues/0/share").asDouble()).isCloseTo(0.6, within(0.02));
    assertThat(Cli.run("review", "checked.helthy", "--mongodb-uri", cluster.uri()).refusal(2))
        .contains("has no collection checked.helthy");
  }

  @Test
  @Order(2)
  void anIdleClusterShowsItsJumboTenantItsRisingKeyAndItsCoarseKey() throws Exception {
    Cli run = check("--duration=1s", "--fail-on=warning");

    assertThat(run.status()).as(run.err()).isEqualTo(3);
    JsonNode report = Cli.parse(run.out());
    assertThat(findingsIn(report).keySet())
        .containsExactly(
            "jumbo_forecast/" + TENANTS,
            "bytes_imbalance/" + TENANTS,
            "balancer_off/cluster",
            "monotonic_key/" + RISING,
            "low_cardinality/" + COARSE);
    JsonNode jumbo = findingsIn(report).get("jumbo_forecast/" + TENANTS);
    double bytes = jumbo.at("/figures/bytes").asDouble();
    System.out.printf(
        "The jumbo tenant: %.0f bytes found, and %.0f by dataSize%n", bytes, jumboBytes);
    assertThat(bytes).isCloseTo(jumboBytes, withinPercentage(10));
    assertThat(jumbo.path("summary").asText()).contains("{tenant: 7}", "shard0", "flagged");
    assertThat(jumbo.at("/plan/cure").asText()).isEqualTo("refine");
    assertThat(findingsIn(report).get("monotonic_key/" + RISING).at("/plan/cure").asText())
        .isEqualTo("reshard");
    assertThat(report.path("notJudged").findValuesAsText("reason")).contains("too_few_writes");
    assertARecordingKnowsAsMuch();

    Mongosh.paste(
        cluster.uriOf("mongos", "root", RealCluster.PASSWORD),
        jumbo.path("commands").asText().replace("confirmOneWay = false", "confirmOneWay = true"),
        directory);
  }

  @Test
  @Order(3)
  void underLoadItFindsTheHotShardAndNoLongerTheCuredTenant() {
    Cli run;
    try (var load =
        new Load(
            () ->
                insert(
                    HEALTHY,
                    250,
                    i ->
                        new Document(
                            "customer", i % 25 == 0 ? 1500 : 1000 + RANDOM.nextInt(1000))))) {
      run = check("--duration=20s");
      assertTheMostWrittenValueIsMeasured();
    }

    Map<String, JsonNode> findings = findingsIn(run.json());
    assertThat(findings)
        .containsKey("hot_shard/shard1")
        .doesNotContainKey("jumbo_forecast/" + TENANTS);
    JsonNode hot = run.json().at("/shards/shard1");
    assertThat(hot.path("writeOperationsPerSecond").asDouble())
        .as("one batch a second")
        .isBetween(0.3, 1.5);
    assertThat(hot.path("busyTime").asDouble()).isPositive();
    assertThat(hot.path("readsPerSecond").asDouble(-1)).as("only the check has read").isZero();
    assertThat(findings.get("hot_shard/shard1").at("/plan/cure").asText()).isEqualTo("move_ranges");
  }

  /** Ten documents are as blind here as 2,000 are in a terabyte. */
  private static void assertTheMostWrittenValueIsMeasured() {
    try (MongoClient monitor = MongoClients.create(cluster.uri())) {
      var reader = new StoredReader(monitor, Scope.ALL);
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(reader.read(HEALTHY, 10).sample().probes())
                      .isNotNull()
                      .satisfies(
                          probes ->
                              assertThat(probes.values())
                                  .anyMatch(
                                      size ->
                                          size.value().equals(KeyValue.of(new BsonInt32(1500)))
                                              && size.bytes() > 1000)));
    }
  }

  private void assertARecordingKnowsAsMuch() throws Exception {
    try (var record =
        new Launched(directory, "record", cluster.uri(), "--include=checked", "--duration=1s")) {
      assertThat(record.result().status()).as(record.err()).isZero();
    }
    Path recording = directory.resolve("recording");
    JsonNode review =
        Cli.run(
                "review",
                TENANTS,
                "--events",
                recording.resolve("events.jsonl.gz"),
                "--routing",
                recording.resolve("routing.jsonl"),
                "--format=json")
            .json();

    assertThat(review.at("/keys/0/largestValueBytes").asDouble())
        .isCloseTo(jumboBytes, withinPercentage(10));
    assertThat(review.path("recommended").toString()).isEqualTo("{\"tenant\":1,\"no\":\"hashed\"}");
  }

  private static void letTheBalancerFlagAChunk() {
    MongoDatabase config = cluster.client().getDatabase("config");
    BsonValue uuid =
        config
            .getCollection("collections", BsonDocument.class)
            .find(Filters.eq(TENANTS))
            .first()
            .get("uuid");
    cluster.admin("{balancerStart: 1}");
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () ->
                  config
                          .getCollection("chunks")
                          .countDocuments(
                              Filters.and(Filters.eq("uuid", uuid), Filters.eq("jumbo", true)))
                      > 0);
    } finally {
      cluster.admin("{balancerStop: 1}");
    }
  }

  private static Cli check(String... options) {
    return Cli.run(
        Stream.concat(
                Stream.of("check", cluster.uri(), "--include=checked", "--format=json"),
                Stream.of(options))
            .toArray());
  }

  /** In their order, each under its kind and subject. */
  private static Map<String, JsonNode> findingsIn(JsonNode report) {
    Map<String, JsonNode> findings = new LinkedHashMap<>();
    report
        .path("findings")
        .forEach(one -> findings.put(one.path("id").asText().split("/", 2)[1], one));
    return findings;
  }

  private static void insert(String namespace, int count, IntFunction<Document> document) {
    cluster
        .collection(namespace)
        .insertMany(Load.documents(count, document), new InsertManyOptions().ordered(false));
  }
}
