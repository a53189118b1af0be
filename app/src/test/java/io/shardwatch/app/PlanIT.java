package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.Browser;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Receiver;
import java.nio.file.Path;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * From alerts to their outcomes, on a real cluster that has its data first and its balancer on. The
 * scripts are copied from the console and pasted into mongosh while an application goes on with its
 * upserts.
 */
class PlanIT {

  private static final int HOT_TENANT = 1777;

  /** Steps through 1,000 values so evenly that a few seconds of writes measure the shares. */
  private static final int STRIDE = 617;

  /**
   * Hashes fall at random. With this many seconds of writes, a share is known to about half a
   * point.
   */
  private static final int MEASURED_SECONDS = 75;

  @TempDir Path directory;
  private RealCluster cluster;
  private String database;
  private int turn;

  @BeforeEach
  void connect() throws Exception {
    cluster = RealCluster.get();
  }

  @AfterEach
  void cleanUp() {
    cluster.admin("{balancerStop: 1}");
    cluster.client().getDatabase(database).drop();
  }

  @Test
  @Tag("full")
  void twoHotShardsWithAnInterruptedPasteAndAHotTenantUnderADefaultCollation() throws Exception {
    use("pair");
    cluster.shardInThousands("pair.orders", "k");
    store("pair.orders", 4500, i -> new Document("k", i * 2 / 3).append("line", i % 3));
    cluster
        .client()
        .getDatabase("pair")
        .createCollection(
            "notes",
            new CreateCollectionOptions()
                .collation(
                    Collation.builder()
                        .locale("en")
                        .collationStrength(CollationStrength.SECONDARY)
                        .build()));
    cluster.admin(
        "{shardCollection: 'pair.notes', key: {tenant: 1}, collation: {locale: 'simple'}}");
    store("pair.notes", 300, i -> new Document("tenant", i % 2 == 0 ? HOT_TENANT : i));

    cure(
        List.of("hot_shard/shard0", "hot_shard/shard1", "hot_key/pair.notes"),
        Map.of("pair.orders", "move_ranges", "pair.notes", "refine"),
        () -> {
          upsert("pair.orders", 80, i -> new Document("k", i / 40 * 1000 + next()));
          upsert("pair.orders", 5, i -> new Document("k", 2000 + next()));
          upsert(
              "pair.notes",
              6,
              i ->
                  new Document("tenant", i < 5 ? HOT_TENANT : next())
                      .append("_id", new ObjectId()));
        });
  }

  @Test
  void aHotTenantUnderAUniqueIndexARisingKeyUnderZonesAndAnUnshardedCollection() throws Exception {
    use("mixed");
    cluster.shardInThousands("mixed.orders", "tenant");
    cluster
        .collection("mixed.orders")
        .createIndex(Indexes.ascending("tenant", "orderNo"), new IndexOptions().unique(true));
    store(
        "mixed.orders",
        2400,
        i ->
            new Document("tenant", i % 3 == 0 ? HOT_TENANT : i * STRIDE % 3000)
                .append("orderNo", -i));
    cluster
        .collection("mixed.users")
        .createIndex(Indexes.ascending("email"), new IndexOptions().unique(true));
    store("mixed.users", 1000, i -> new Document("email", i + "@example.org"));
    cluster.admin("{shardCollection: 'mixed.events', key: {region: 1, at: 1}}");
    for (String shard : RealCluster.SHARDS) {
      cluster.admin("{addShardToZone: '%s', zone: '%s'}", shard, zoneOf(shard));
      cluster.admin(
          "{updateZoneKeyRange: 'mixed.events', min: {region: '%s', at: {$minKey: 1}}, max:"
              + " {region: '%<s', at: {$maxKey: 1}}, zone: '%<s'}",
          zoneOf(shard));
    }
    store(
        "mixed.events",
        600,
        i -> new Document("region", i % 3 == 0 ? "us" : "eu").append("at", new Date(1000L * i)));

    // The hot tenant cannot go to shard0, which is hot too. Without an even load beside it, the two
    // shards that share it would end at nine tenths of their hot line, where no plan is safe. The
    // users cannot go to shard1, and with more of them its peers would rise and leave it no excess.
    cluster.shardInThousands("mixed.stock", "k");

    cure(
        List.of(
            "hot_shard/shard0",
            "hot_shard/shard1",
            "hot_key/mixed.orders",
            "monotonic_key/mixed.events"),
        Map.of("mixed.orders", "refine", "mixed.users", "shard", "mixed.events", "reshard"),
        () -> {
          upsert(
              "mixed.orders",
              20,
              i ->
                  new Document("tenant", i < 17 ? HOT_TENANT : i % 3 * 1000 + next())
                      .append("orderNo", ++turn));
          upsert(
              "mixed.users",
              15,
              i -> new Document("email", (i % 5 == 0 ? - ++turn : next()) + "@example.org"));
          cluster
              .collection("mixed.stock")
              .insertMany(Load.documents(15, i -> new Document("k", i % 3 * 1000 + next())));
          long now = System.currentTimeMillis();
          upsert(
              "mixed.events",
              4,
              i -> new Document("region", i < 3 ? "eu" : "us").append("at", new Date(now + i)));
        });

    assertThat(
            cluster
                .collection("config.tags")
                .find(Filters.eq("ns", "mixed.events"))
                .map(zone -> zone.getString("tag")))
        .containsExactlyInAnyOrder("eu", "us");
    assertThat(
            cluster
                .collection("config.collections")
                .find(Filters.eq("mixed.orders"))
                .first()
                .get("key"))
        .isEqualTo(Document.parse("{tenant: 1, orderNo: 'hashed'}"));
  }

  /**
   * @param cures what each collection's plan must do
   */
  private void cure(List<String> alerts, Map<String, String> cures, Runnable oneSecond)
      throws Exception {
    cures.keySet().stream()
        .filter(namespace -> !cures.get(namespace).equals("shard"))
        .forEach(
            namespace ->
                cluster.admin("{configureCollectionBalancing: '%s', chunkSize: 1}", namespace));
    cluster.admin("{balancerStart: 1}");
    try (var receiver = new Receiver(0);
        var watch =
            new Launched(
                directory,
                "watch",
                cluster.uri(),
                "--port=0",
                "--include=" + database,
                "--webhook=" + receiver.url(),
                "--min-shard-rate=2",
                "--min-key-writes=100",
                "--shard-window=20s",
                "--key-window=90s",
                "--fire-after=50s",
                "--resolve-after=10s");
        var load = new Load(oneSecond);
        var browser = new Browser(directory)) {
      watch.eventually(240, () -> assertThat(watch.firing()).containsAll(alerts));
      // A plan that was made before the last of those alerts may have found no room.
      watch.eventually(
          120,
          () -> {
            for (var cure : cures.entrySet()) {
              JsonNode plan = alertOn(watch, cure.getKey()).path("plan");
              assertThat(plan.path("cure").asText()).as(plan.toString()).isEqualTo(cure.getValue());
            }
          });
      var operator = new PlanOperator(cluster, database, directory);
      operator.rehearse(watch, cures.keySet());
      JsonNode plan = null;
      for (String namespace : new TreeSet<>(cures.keySet())) {
        JsonNode alert = alertOn(watch, namespace);
        plan = alert.path("plan");
        assertThat(plan.path("cure").asText()).as(plan.toString()).isEqualTo(cures.get(namespace));
        assertThat(plan.path("bytesMoved").asLong()).as(plan.toPrettyString()).isPositive();
        assertThat(watch.json("/api/review?ns=" + namespace).at("/plan/id"))
            .isEqualTo(plan.path("id"));
        String copied =
            browser.open(alert.path("url").asText()).copy("#plan-" + plan.path("id").asText());
        browser.open("about:blank");
        operator.paste(alert, copied);
      }
      watch.eventually(240, () -> assertThat(watch.firing()).isEmpty());
      watch.eventually(
          30, () -> assertThat(outcomes(watch)).containsKeys(alerts.toArray(String[]::new)));
      System.out.println(outcomes(watch));
      Map<String, JsonNode> outcomes = outcomes(watch);
      // A key alert ends with its key, which may be before the first range has moved.
      alerts.forEach(
          id ->
              assertThat(outcomes.get(id).path("reason").asText())
                  .as(id)
                  .isIn(
                      id.startsWith("hot_shard")
                          ? Set.of("fixed")
                          : Set.of("fixed", "key_changed")));
      cures.keySet().forEach(operator::awaitTheBalancer);
      load.close();
      assertAsPredicted(plan.path("predicted"), oneSecond);
      assertThat(receiver.requests())
          .map(request -> request.body().toString())
          .anyMatch(body -> body.contains("\"min\":\"<key value>\""))
          .noneMatch(
              body ->
                  body.matches(
                      "(?s).*(tenant\"?: ?" + HOT_TENANT + "|\"min\":\\{|Long\\(\\\\\"-?\\d).*"));
    }
  }

  private static Map<String, JsonNode> outcomes(Launched watch) throws Exception {
    Map<String, JsonNode> outcomes = new TreeMap<>();
    watch
        .json("/api/alerts/history")
        .valueStream()
        .filter(alert -> alert.has("outcome"))
        .forEach(
            alert ->
                outcomes.put(alert.path("id").asText().split("/", 2)[1], alert.path("outcome")));
    return outcomes;
  }

  private static JsonNode alertOn(Launched watch, String namespace) throws Exception {
    List<JsonNode> alerts =
        watch
            .json("/api/alerts")
            .valueStream()
            .filter(alert -> alert.path("namespace").asText().equals(namespace))
            .toList();
    assertThat(alerts)
        .as(watch.out())
        .isNotEmpty()
        .map(alert -> alert.path("commands"))
        .containsOnly(alerts.get(0).path("commands"));
    return alerts.get(0);
  }

  /** By each shard's own change stream. */
  private void assertAsPredicted(JsonNode predicted, Runnable oneSecond) {
    BsonTimestamp from = cluster.now();
    IntStream.range(0, MEASURED_SECONDS).forEach(second -> oneSecond.run());
    JsonNode writes = cluster.writesSince(from, database);
    ToDoubleFunction<String> real =
        shard -> writes.valueStream().mapToDouble(byShard -> byShard.path(shard).asDouble()).sum();
    double allReal = RealCluster.SHARDS.stream().mapToDouble(real).sum();
    double allPredicted = predicted.valueStream().mapToDouble(JsonNode::asDouble).sum();
    SoftAssertions.assertSoftly(
        softly -> {
          for (String shard : RealCluster.SHARDS) {
            double expected = 100 * predicted.path(shard).asDouble() / allPredicted;
            double measured = 100 * real.applyAsDouble(shard) / allReal;
            System.out.printf("%s: predicted %.1f%%, measured %.1f%%%n", shard, expected, measured);
            softly
                .assertThat(measured)
                .as(shard + " in " + writes)
                .isCloseTo(expected, within(3.0))
                .isLessThan(125.0 / RealCluster.SHARDS.size());
          }
        });
  }

  private void use(String name) {
    database = name;
    cluster.admin("{enableSharding: '%s', primaryShard: 'shard0'}", name);
  }

  private void store(String namespace, int count, IntFunction<Document> document) {
    cluster
        .collection(namespace)
        .insertMany(
            Load.documents(count, i -> document.apply(i).append("padding", new byte[4000])));
  }

  private void upsert(String namespace, int count, IntFunction<Document> filter) {
    // The plan's risks ask this of the application on older servers.
    Collation simple =
        namespace.equals("pair.notes") && !RealCluster.isAtLeast(8)
            ? Collation.builder().locale("simple").build()
            : null;
    cluster
        .collection(namespace)
        .bulkWrite(
            Load.documents(count, filter).stream()
                .map(
                    found ->
                        new UpdateOneModel<Document>(
                            found,
                            Updates.inc("n", 1),
                            new UpdateOptions().upsert(true).collation(simple)))
                .toList(),
            new BulkWriteOptions().ordered(false));
  }

  private int next() {
    return (int) ((long) ++turn * STRIDE % 1000);
  }

  private static String zoneOf(String shard) {
    return shard.equals("shard2") ? "us" : "eu";
  }
}
