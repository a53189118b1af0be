package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.bson.Document;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A live review on a real cluster. {@link PlanIT} carries such plans out. */
@Tag("full")
class ReviewIT {
  private static final String PRIVATE = "must-stay-in-mongodb";

  @TempDir Path directory;
  private final Random random = new Random(5);
  private RealCluster cluster;

  @Test
  void itUsesTheClustersIndexesSizesAndQueriesAndNoPrivateValueReachesKafka() throws Exception {
    cluster = RealCluster.get();
    cluster.shardInThousands("plan.tenants", "tenant");
    cluster.admin("{shardCollection: 'plan.orders', key: {at: 1}}");
    cluster.admin("{configureQueryAnalyzer: 'plan.orders', mode: 'full', samplesPerSecond: 50}");
    Path settings =
        Files.writeString(
            directory.resolve("settings.yaml"),
            "collections: {plan.orders: {keys: [{buyer.id: 1}, '{status: 1}']}}");

    try (var watch =
            new Launched(
                directory,
                "watch",
                cluster.uri(),
                "--config",
                settings,
                "--port=0",
                "--include=plan",
                "--shard-window=20s",
                "--key-window=40s",
                "--fire-after=20s",
                "--resolve-after=10s");
        var load = new Load(this::writeOneSecond)) {
      watch.eventually(
          240,
          () -> {
            assertThat(watch.firing())
                .contains("hot_key/plan.tenants", "monotonic_key/plan.orders");
            assertThat(review(watch, "plan.orders").at("/keys/0/queries")).isNotEmpty();
            assertThat(
                    watch
                        .json("/api/status")
                        .at("/writes/plan.orders")
                        .valueStream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isGreaterThan(5000);
          });
      JsonNode orders = review(watch, "plan.orders");
      assertThat(review(watch, "plan.tenants").path("summary").asText())
          .isEqualTo("Refine the key to {tenant: 1, _id: \"hashed\"}.");
      assertUsesTheClustersOwnFacts(orders);
      load.close();
      assertThat(watch.stop().status()).isZero();
    } finally {
      cluster.admin("{configureQueryAnalyzer: 'plan.orders', mode: 'off'}");
    }
    try (var broker = new EmbeddedBroker(directory.resolve("shardwatch-data/kafka"))) {
      assertThat(
              Kafkas.readAll(broker.access(), Pattern.compile("shardwatch.*")).stream()
                  .filter(
                      record ->
                          record.value() != null
                              && new String(record.value(), UTF_8).contains(PRIVATE))
                  .map(ConsumerRecord::topic))
          .isEmpty();
    }
  }

  @Test
  void aLiveReviewSearchesIndexedFieldsAndOthersOnlyWhenAsked() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{shardCollection: 'search.visits', key: {at: 1}}");
    MongoCollection<Document> visits = cluster.collection("search.visits");
    visits.createIndex(new Document("visitor", 1));
    Path queries = Files.writeString(directory.resolve("queries"), "{filter: {visitor: 5}}");

    try (var load =
        new Load(
            () ->
                visits.insertMany(
                    Load.documents(
                        100,
                        i ->
                            new Document("at", new Date(System.currentTimeMillis() + i))
                                .append("visitor", random.nextInt())
                                .append("page", random.nextInt())
                                .append("note", PRIVATE))))) {
      JsonNode blind =
          Cli.run("review", "search.visits", "--mongodb-uri", cluster.uri(), "--format=json")
              .json();
      JsonNode asked =
          Cli.run(
                  "review",
                  "search.visits",
                  "--mongodb-uri",
                  cluster.uri(),
                  "--format=json",
                  "--field=page",
                  "--queries",
                  queries)
              .json();
      load.close();

      assertThat(blind.at("/searched/fields").valueStream().map(JsonNode::asText))
          .containsExactlyInAnyOrder("_id", "at", "visitor");
      assertThat(asked.at("/searched/fields").valueStream().map(JsonNode::asText))
          .containsExactlyInAnyOrder("_id", "at", "visitor", "page");
      assertThat(asked.at("/evidence/source").asText()).isEqualTo("writes");
      assertThat(asked.path("verdict").asText()).isEqualTo("reshard");
      assertThat(asked.path("recommended").propertyStream())
          .extracting(Map.Entry::getKey)
          .containsExactly("visitor");
    }
  }

  private static void assertUsesTheClustersOwnFacts(JsonNode review) {
    assertThat(review.path("summary").asText())
        .as("%s", review)
        .isEqualTo("Reshard to {\"buyer.id\": 1}.");
    assertThat(review.at("/keys/1/queries").findValuesAsText("targeting")).contains("single");
    assertThat(review.at("/keys/1/checks").toString())
        .contains("One must be built first", "known filters are writes without buyer.id");
    assertThat(review.at("/keys/2/checks").toString()).contains("status is changed by");
    assertThat(review.at("/migration/notes").toString())
        .containsPattern("each shard needs [\\d.]+ [KM]B free");
  }

  private static JsonNode review(Launched watch, String namespace) {
    return Cli.run("review", namespace, "--monitor", watch.url(), "--format=json").json();
  }

  private void writeOneSecond() {
    // The status is a candidate in one collection, and private in the other.
    cluster
        .collection("plan.tenants")
        .insertMany(
            Load.documents(
                60,
                i ->
                    new Document("tenant", i < 42 ? 1500 : random.nextInt(3000))
                        .append("status", PRIVATE)));
    MongoCollection<Document> orders = cluster.collection("plan.orders");
    List<Document> batch =
        Load.documents(
            70,
            i ->
                new Document("at", new Date(System.currentTimeMillis() + i))
                    .append(
                        "buyer",
                        new Document("id", random.nextInt(100_000)).append("name", PRIVATE))
                    .append("status", "s" + i % 3));
    orders.insertMany(batch);
    orders.updateMany(
        Filters.eq(batch.get(0).get("_id")),
        Updates.combine(Updates.set("status", "paid"), Updates.set("note", PRIVATE)));
    IntStream.range(0, 2)
        .forEach(
            i ->
                orders
                    .find(
                        Filters.and(
                            Filters.eq("buyer.id", random.nextInt(100_000)),
                            Filters.eq("note", PRIVATE)))
                    .first());
  }
}
