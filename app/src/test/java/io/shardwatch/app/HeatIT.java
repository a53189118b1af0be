package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.RealCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of heat on a real cluster whose shards take the same number of writes. */
@EnabledIfSystemProperty(
    named = "heat",
    matches = "all",
    disabledReason = "It takes a quarter of an hour")
class HeatIT {
  private static final String ORDERS = "heat.orders";
  private static final String NOTES = "heat.notes";
  private static final String FILES = "heat.files";
  private static final String READINGS = "heat.readings";
  private static final int WITHIN_SECONDS = 240;

  private static final Random RANDOM = new Random(1);

  @TempDir Path directory;
  private RealCluster cluster;

  @BeforeEach
  void create() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'heat', primaryShard: 'shard0'}");
    for (String namespace : List.of(ORDERS, NOTES, FILES)) {
      cluster.shardInThousands(namespace, "k");
      cluster.collection(namespace).insertMany(Load.documents(3000, i -> new Document("k", i)));
    }
    cluster
        .client()
        .getDatabase("heat")
        .runCommand(
            BsonDocument.parse(
                "{create: 'readings', timeseries: {timeField: 'at', metaField: 'm'}}"));
    cluster.collection(READINGS).insertOne(new Document("at", new Date()).append("m", 1));
  }

  @AfterEach
  void drop() {
    cluster.client().getDatabase("heat").drop();
  }

  @Test
  void eachIsNamedAndTheReadPlanResolvesItsAlert() throws Exception {
    // The floors are lowered, since the servers share a few cores with the test.
    try (var watch =
            new Launched(
                directory,
                "watch",
                cluster.uri(),
                "--port=0",
                "--include=heat",
                "--min-read-rate=6",
                "--min-write-bytes=100KB");
        var even = new Load(this::evenLoad)) {
      watch.eventually(
          180,
          () ->
              assertThat(watch.json("/api/status").at("/shards/shard0/readsPerSecond").asDouble())
                  .isPositive());
      staysQuietThroughAnElectionAndMoves(watch);

      try (var reads =
          new Load(
              () ->
                  repeat(
                      15,
                      () ->
                          cluster
                              .collection(ORDERS)
                              .find(Filters.eq("k", any(1000, 1600)))
                              .first()))) {
        try (var scans = new Load(this::scan);
            var large = new Load(this::writeALargeField)) {
          awaitHot(
              watch,
              "shard0 busy_time heat.notes slow_operations",
              "shard1 reads heat.orders hot_range",
              "shard2 write_bytes heat.files large_documents");
        }
        paste(watch, "sample_reads");
        assertThat(paste(watch, "move_ranges")).contains("Done: " + ORDERS);
        awaitHot(watch);
      }
      assertThat(watch.json("/api/alerts/history").valueStream())
          .filteredOn(
              alert -> alert.has("outcome") && alert.path("metric").asText().equals("reads"))
          .map(alert -> alert.at("/outcome/reason").asText())
          .containsExactly("fixed");

      try (var series =
          new Load(
              () ->
                  repeat(
                      15, () -> cluster.collection(READINGS).find(Filters.eq("m", 1)).first()))) {
        awaitHot(watch, "shard0 reads heat.readings time_series");
      }
    }
  }

  private void staysQuietThroughAnElectionAndMoves(Launched watch) throws Exception {
    cluster
        .client("shard1")
        .getDatabase("admin")
        .runCommand(
            BsonDocument.parse("{replSetStepDown: 1, secondaryCatchUpPeriodSecs: 0, force: true}"));
    for (String shard : List.of("shard1", "shard2")) {
      cluster.admin(
          "{moveChunk: '%s', find: {k: 2000}, to: '%s', _waitForDelete: true}", FILES, shard);
    }
    await()
        .during(Duration.ofSeconds(150))
        .atMost(Duration.ofSeconds(180))
        .pollInterval(Duration.ofSeconds(5))
        .until(() -> hotShards(watch).isEmpty());
  }

  private void awaitHot(Launched watch, String... expected) {
    long start = System.nanoTime();
    watch.eventually(
        WITHIN_SECONDS,
        () ->
            assertThat(hotShards(watch))
                .map(
                    alert ->
                        Stream.of("shard", "metric", "namespace", "cause")
                            .map(field -> alert.path(field).asText())
                            .collect(Collectors.joining(" ")))
                .containsExactlyInAnyOrder(expected));
    System.out.println(
        List.of(expected)
            + " after "
            + Duration.ofNanos(System.nanoTime() - start).toSeconds()
            + " s");
  }

  private String paste(Launched watch, String cure) throws Exception {
    watch.eventually(
        300, () -> assertThat(readAlert(watch).at("/plan/cure").asText()).isEqualTo(cure));
    JsonNode alert = readAlert(watch);
    System.out.println(
        alert.path("summary").asText()
            + ' '
            + alert.path("remedy").asText().lines().findFirst().orElseThrow());
    return Mongosh.paste(
        cluster.uriOf("mongos", "root", RealCluster.PASSWORD),
        alert.path("commands").asText(),
        directory);
  }

  private static JsonNode readAlert(Launched watch) throws Exception {
    return hotShards(watch).stream()
        .filter(alert -> alert.path("shard").asText().equals("shard1"))
        .findFirst()
        .orElseThrow();
  }

  private static List<JsonNode> hotShards(Launched watch) throws Exception {
    return watch
        .json("/api/alerts")
        .valueStream()
        .filter(alert -> alert.path("kind").asText().equals("hot_shard"))
        .toList();
  }

  /** The reads do not name the key, so each goes to every shard. */
  private void evenLoad() {
    cluster
        .collection(ORDERS)
        .insertMany(Load.documents(9, i -> new Document("k", i % 3 * 1000 + any(0, 1000))));
    repeat(2, () -> cluster.collection(NOTES).find(Filters.eq("_id", 0)).first());
  }

  private void scan() {
    long until = System.nanoTime() + Duration.ofMillis(950).toNanos();
    // No index serves this, and it is costly enough for each document to keep the reads few.
    BsonDocument filter =
        BsonDocument.parse(
            "{k: {$lt: 1000}, $expr: {$lt: [{$sum: {$range: [0, {$add: ['$k', 2000]}]}}, 0]}}");
    while (System.nanoTime() < until) {
      cluster.collection(NOTES).find(filter).first();
    }
  }

  private void writeALargeField() {
    cluster
        .collection(FILES)
        .updateOne(
            Filters.eq("k", any(2000, 2050)),
            Updates.set("content", ("" + any(100_000, 999_999)).repeat(80_000)));
  }

  private static void repeat(int times, Runnable action) {
    IntStream.range(0, times).forEach(i -> action.run());
  }

  private static int any(int from, int to) {
    return RANDOM.nextInt(from, to);
  }
}
