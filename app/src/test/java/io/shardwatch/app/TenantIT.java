package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One tenant grows on a real cluster, beside another that comes and goes, until its shard is hot.
 */
@Tag("full")
class TenantIT {
  private static final String ORDERS = "tenants.orders";
  private static final int RISING = 1507;
  private static final int SWINGING = 1203;
  private static final int BATCH = 4;

  @TempDir Path directory;
  private final Random random = new Random(1);
  private RealCluster cluster;
  private int othersUntil;
  private int imported;

  @AfterEach
  void drop() {
    cluster.client().getDatabase("tenants").drop();
  }

  @Test
  void theRisingTenantIsForecastAndThenNamedWithItsApplication() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'tenants', primaryShard: 'shard0'}");
    cluster.shardInThousands(ORDERS, "t");
    cluster.collection(ORDERS).createIndex(Indexes.ascending("t", "k"));
    cluster.admin("{refineCollectionShardKey: '%s', key: {t: 1, k: 1}}", ORDERS);
    cluster.collection(ORDERS).insertMany(Load.documents(3000, i -> order(i < 1000 ? RISING : i)));
    var importing =
        MongoClientSettings.builder()
            .applyConnectionString(
                new ConnectionString(cluster.uriOf("mongos", "root", RealCluster.PASSWORD)))
            .applicationName("nightly-importer")
            .build();
    long start = System.nanoTime();
    DoubleSupplier minutes = () -> (System.nanoTime() - start) / 60e9;

    try (var watch =
            new Launched(
                directory,
                "watch",
                cluster.uri(),
                "--port=0",
                "--include=tenants",
                "--min-busy-time=100");
        var importer = MongoClients.create(importing);
        var others = new Load(() -> writeTheOthers(minutes.getAsDouble()));
        var rising = new Load(() -> importFor(importer, minutes.getAsDouble()))) {
      JsonNode forecast = await(watch, "hot_shard_forecast");
      JsonNode hot = await(watch, "hot_shard");

      assertThat(forecast.at("/tenant/value").asInt()).isEqualTo(RISING);
      assertThat(forecast.path("summary").asText())
          .contains("The load of {t: 1507} has been rising");
      assertThat(hot.path("cause").asText()).isEqualTo("hot_tenant");
      assertThat(hot.path("clients").valueStream())
          .extracting(
              client ->
                  client.path("application").asText() + ' ' + client.path("operation").asText())
          .contains("nightly-importer insert");
      JsonNode tenant = watch.json("/api/tenants").get(0);
      assertThat(tenant.path("value").asInt()).isEqualTo(RISING);
      assertThat(tenant.at("/stored/bytes").asLong()).isPositive();
      assertThat(tenant.at("/history/rates").size()).isGreaterThan(8);
    }
  }

  private static JsonNode await(Launched watch, String kind) throws Exception {
    List<JsonNode> found = new ArrayList<>();
    watch.eventually(
        900,
        () -> {
          watch
              .json("/api/alerts/history")
              .valueStream()
              .filter(alert -> alert.path("kind").asText().equals(kind))
              .forEach(found::add);
          assertThat(found).isNotEmpty();
        });
    JsonNode first = found.get(0);
    System.out.println(first.path("at").asText() + ' ' + first.path("summary").asText());
    return first;
  }

  /** 30 writes/s on each shard, and on the second 12 more in every third minute. */
  private void writeTheOthers(double minutes) {
    int seconds = (int) (60 * minutes) - othersUntil;
    othersUntil += seconds;
    int even = 90 * seconds;
    int swing = (int) minutes % 3 == 0 ? 12 * seconds : 0;
    if (seconds > 0) {
      cluster
          .collection(ORDERS)
          .insertMany(
              Load.documents(
                  even + swing,
                  i -> order(i < even ? i % 3 * 1000 + random.nextInt(1000) : SWINGING)),
              new InsertManyOptions().ordered(false));
    }
  }

  /**
   * It gains 1.6 writes/s a minute, in small batches, and makes up for any time that it loses. A
   * forecast takes 11 minutes from a start, and any faster a swing would reach the line before it.
   */
  private void importFor(MongoClient importer, double minutes) {
    var orders = importer.getDatabase("tenants").getCollection("orders");
    for (; imported < 60 * (minutes + 0.8 * minutes * minutes); imported += BATCH) {
      orders.insertMany(Load.documents(BATCH, i -> order(RISING)));
    }
  }

  private Document order(int tenant) {
    return new Document("t", tenant).append("k", random.nextInt());
  }
}
