package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.RealCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each kind of heat on a real cluster whose shards take the same number of writes. Those that raise
 * an alert leave a recording in {@code target/heat}, of the sort that {@link HeatReplayTest}
 * replays.
 */
@Tag("full")
class HeatIT {

  private static final int WITHIN_SECONDS = 240;

  /** Since the servers share a few cores. */
  static final String[] LOWER_FLOORS = {"--min-read-rate=6", "--min-write-bytes=100KB"};

  private static final Random RANDOM = new Random(1);

  @TempDir Path directory;
  private RealCluster cluster;
  private String database;
  private String orders;
  private String notes;

  @AfterEach
  void drop() {
    cluster.client().getDatabase(database).drop();
  }

  @Test
  void aReadHotSpotIsSampledAndItsPlanResolvesIt() throws Exception {
    try (var watch = watch("reading", LOWER_FLOORS);
        var record = record();
        var even = new Load(this::evenLoad);
        var reads = new Load(() -> read(orders, () -> Filters.eq("k", any(1000, 1600))))) {
      awaitHot(watch, "shard1 reads reading.orders hot_range");
      assertThat(record.stop().status()).isZero();
      paste(watch, "sample_reads");
      assertThat(paste(watch, "move_ranges")).contains("Done: " + orders);
      awaitHot(watch);
      watch.eventually(
          30,
          () ->
              assertThat(watch.json("/api/alerts/history").valueStream())
                  .filteredOn(
                      alert ->
                          alert.has("outcome") && alert.path("kind").asText().equals("hot_shard"))
                  .map(alert -> alert.at("/outcome/reason").asText())
                  .containsExactly("fixed"));
    }
  }

  @Test
  void unindexedScansUnderTheDefaultFloors() throws Exception {
    try (var watch = watch("scanning");
        var record = record();
        var even = new Load(this::evenLoad);
        var scans = new Load(this::scan)) {
      awaitHot(watch, "shard2 busy_time scanning.notes slow_operations");
      assertThat(record.stop().status()).isZero();
    }
  }

  @Test
  void aTimeSeriesCollectionAndLargeDocumentsEachHeatTheirShard() throws Exception {
    try (var watch = watch("bulky", LOWER_FLOORS)) {
      String readings = database + ".readings";
      cluster
          .client()
          .getDatabase(database)
          .runCommand(
              BsonDocument.parse(
                  "{create: 'readings', timeseries: {timeField: 'at', metaField: 'm'}}"));
      cluster.collection(readings).insertOne(new Document("at", new Date()).append("m", 1));
      try (var record = record();
          var even = new Load(this::evenLoad);
          var series = new Load(() -> read(readings, () -> Filters.eq("m", 1)));
          var large = new Load(this::writeALargeField)) {
        awaitHot(
            watch,
            "shard0 reads bulky.readings time_series",
            "shard1 write_bytes bulky.orders large_documents");
        assertThat(record.stop().status()).isZero();
      }
    }
  }

  @Test
  void anElectionAndTheBalancerRaiseNothing() throws Exception {
    try (var watch = watch("growing", LOWER_FLOORS);
        var even = new Load(this::evenLoad)) {
      staysQuietThroughAnElectionAndBalancing(watch);
    }
  }

  /** Returns once it is recording. */
  private Launched record() throws IOException {
    Path out = Cli.ROOT.resolve("app/target/heat").resolve(database);
    FileUtils.deleteDirectory(out.toFile());
    var record =
        new Launched(directory, "record", cluster.uri(), "--include=" + database, "--out=" + out);
    record.eventually(60, () -> assertThat(record.err()).contains("Recording to"));
    return record;
  }

  private Launched watch(String name, String... floors) throws Exception {
    cluster = RealCluster.get();
    database = name;
    orders = name + ".orders";
    notes = name + ".notes";
    cluster.admin("{enableSharding: '%s', primaryShard: 'shard0'}", name);
    for (String namespace : List.of(orders, notes)) {
      cluster.shardInThousands(namespace, "k");
      cluster.collection(namespace).insertMany(Load.documents(1000, i -> new Document("k", 3 * i)));
    }
    // All on one shard, for the balancer to spread once it is started.
    cluster.admin("{shardCollection: '%s.files', key: {k: 1}}", name);
    cluster.admin("{configureCollectionBalancing: '%s.files', chunkSize: 1}", name);
    cluster
        .collection(name + ".files")
        .insertMany(
            Load.documents(2000, i -> new Document("k", i).append("padding", new byte[4000])));
    return new Launched(
        directory,
        "watch",
        Stream.concat(Stream.of(cluster.uri(), "--port=0", "--include=" + name), Stream.of(floors))
            .toArray());
  }

  private void read(String namespace, Supplier<Bson> filter) {
    IntStream.range(0, 15).forEach(i -> cluster.collection(namespace).find(filter.get()).first());
  }

  private void staysQuietThroughAnElectionAndBalancing(Launched watch) throws Exception {
    watch.eventually(
        180,
        () ->
            assertThat(watch.json("/api/status").at("/shards/shard0/readsPerSecond").asDouble())
                .isPositive());
    cluster
        .client("shard1")
        .getDatabase("admin")
        .runCommand(
            BsonDocument.parse("{replSetStepDown: 1, secondaryCatchUpPeriodSecs: 0, force: true}"));
    cluster.admin("{balancerStart: 1}");
    await()
        .during(Duration.ofSeconds(150))
        .atMost(Duration.ofSeconds(180))
        .pollInterval(Duration.ofSeconds(5))
        .until(() -> hotShards(watch).isEmpty());
    cluster.admin("{balancerStop: 1}");
    assertThat(
            cluster
                .collection("config.changelog")
                .countDocuments(
                    Filters.and(
                        Filters.eq("ns", database + ".files"),
                        Filters.eq("what", "moveChunk.commit"))))
        .as("ranges that the balancer moved meanwhile")
        .isGreaterThanOrEqualTo(2);
  }

  private void awaitHot(Launched watch, String... expected) {
    long start = System.nanoTime();
    watch.eventually(
        WITHIN_SECONDS,
        () ->
            assertThat(hotShards(watch)).map(HeatIT::describe).containsExactlyInAnyOrder(expected));
    System.out.println(
        List.of(expected)
            + " after "
            + Duration.ofNanos(System.nanoTime() - start).toSeconds()
            + " s");
  }

  static String describe(JsonNode alert) {
    return Stream.of("shard", "metric", "namespace", "cause")
        .map(field -> alert.path(field).asText())
        .collect(Collectors.joining(" "));
  }

  private String paste(Launched watch, String cure) throws Exception {
    watch.eventually(
        300, () -> assertThat(readAlert(watch).at("/plan/cure").asText()).isEqualTo(cure));
    JsonNode alert = readAlert(watch);
    System.out.println(alert.path("summary").asText() + ' ' + alert.path("remedy").asText());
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
        .collection(orders)
        .insertMany(Load.documents(9, i -> new Document("k", i % 3 * 1000 + any(0, 1000))));
    cluster.collection(notes).find(Filters.eq("_id", 0)).first();
  }

  private void scan() {
    long until = System.nanoTime() + Duration.ofMillis(950).toNanos();
    // No index serves this, and it is costly enough for each document to keep the reads few.
    BsonDocument filter =
        BsonDocument.parse(
            "{k: {$gte: 2000}, $expr: {$lt: [{$sum: {$range: [0, {$add: ['$k', -1900]}]}}, 0]}}");
    while (System.nanoTime() < until) {
      cluster.collection(notes).find(filter).first();
    }
  }

  private void writeALargeField() {
    cluster
        .collection(orders)
        .updateOne(
            Filters.eq("k", 3 * any(334, 384)),
            Updates.set("content", ("" + any(100_000, 999_999)).repeat(80_000)));
  }

  private static int any(int from, int to) {
    return RANDOM.nextInt(from, to);
  }
}
