package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.PlainShard;
import io.shardwatch.app.testing.RealCluster;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Asks each what-if, makes it happen, lets the real balancer settle, and compares the shards'
 * shares.
 */
@Tag("full")
class WhatIfIT {
  private static final String DATABASE = "whatif";
  private static final String ORDERS = DATABASE + ".orders";
  private static final int ISOLATED = 1500;
  private static final int NEWCOMER = 2510;
  private static final int DOCUMENTS_PER_MEGABYTE = 128;

  @TempDir Path directory;
  private final Random random = new Random(1);
  private final Map<String, Double> errors = new LinkedHashMap<>();
  private RealCluster cluster;
  private PlainShard spare;
  private Launched watch;
  private volatile int newcomersRate;
  private volatile boolean paused;

  @AfterEach
  void tidy() throws Exception {
    cluster.client().getDatabase(DATABASE).drop();
    if (spare != null) {
      spare.close();
    }
    cluster.admin("{balancerStop: 1}");
  }

  @Test
  void anIsolatedTenantAndANewOneEndWithinThreePoints() throws Exception {
    try (var launched = launch();
        var load = new Load(this::write)) {
      watch = launched;
      JsonNode isolated = ask("--tenant={t: " + ISOLATED + "}", "--own-shards=1");
      String script = isolated.at("/plans/0/commands").asText();
      Mongosh.paste(rootUri(), script, directory);
      compare("isolated", isolated.path("then"));
      Mongosh.paste(
          rootUri(), script.replace("const undo = false", "const undo = true"), directory);
      assertThat(cluster.collection("config.tags").countDocuments(new Document("ns", ORDERS)))
          .isZero();
      assertThat(
              cluster
                  .collection("config.shards")
                  .countDocuments(Document.parse("{tags: /tenant-/}")))
          .isZero();
      settle();

      JsonNode arrived = ask("--tenant={t: " + NEWCOMER + "}", "--writes=100", "--bytes=18MB");
      Mongosh.paste(rootUri(), arrived.at("/plans/0/commands").asText(), directory);
      store(18, () -> NEWCOMER);
      newcomersRate = 100;
      compare("onboarded", arrived.path("planned"));
    }
    assertThat(errors.values()).as(errors.toString()).allMatch(error -> error <= 0.03);
  }

  @Test
  void aNewShardEndsWithinThreePoints() throws Exception {
    try (var launched = launch();
        var load = new Load(this::write)) {
      watch = launched;
      JsonNode grown = ask("--add-shards=1");
      spare = PlainShard.join(cluster);
      compare("added", grown.path("then"));
    }
    assertThat(errors.values()).as(errors.toString()).allMatch(error -> error <= 0.03);
  }

  private Launched launch() throws IOException {
    return new Launched(directory, "watch", cluster.uri(), "--port=0", "--include=" + DATABASE);
  }

  @BeforeEach
  void prepare() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: '%s', primaryShard: 'shard0'}", DATABASE);
    cluster.shardInThousands(ORDERS, "t");
    cluster.collection(ORDERS).createIndex(Document.parse("{t: 1, k: 'hashed'}"));
    cluster.admin("{refineCollectionShardKey: '%s', key: {t: 1, k: 'hashed'}}", ORDERS);
    cluster.admin("{configureCollectionBalancing: '%s', chunkSize: 1}", ORDERS);
    store(54, () -> 20 * random.nextInt(150));
    store(9, () -> ISOLATED);
    cluster.admin("{balancerStart: 1}");
    settle();
  }

  private void store(int megabytes, IntSupplier tenant) {
    for (int i = 0; i < megabytes; i++) {
      cluster
          .collection(ORDERS)
          .insertMany(
              Load.documents(
                  DOCUMENTS_PER_MEGABYTE,
                  any -> order(tenant.getAsInt()).append("padding", "x".repeat(8140))),
              new InsertManyOptions().ordered(false));
    }
  }

  /** Small inserts, of which a fifth are the isolated tenant's. */
  private void write() {
    if (paused) {
      return;
    }
    int newcomers = newcomersRate;
    cluster
        .collection(ORDERS)
        .insertMany(
            Load.documents(
                150 + newcomers,
                i ->
                    order(
                        i < newcomers
                            ? NEWCOMER
                            : i % 5 == 0 ? ISOLATED : 20 * random.nextInt(150))),
            new InsertManyOptions().ordered(false));
  }

  private Document order(int tenant) {
    return new Document("t", tenant).append("k", random.nextLong());
  }

  /** Once the monitor has a minute's writes under the present placement, and the present sizes. */
  private JsonNode ask(String... flags) throws Exception {
    String url = watch.url();
    Thread.sleep(80_000);
    watch.eventually(
        400,
        () -> {
          HttpResponse<String> answer = Http.send("GET", url + "/api/capacity?add-shards=2");
          assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
          JsonNode whatIf = Cli.parse(answer.body()).path("whatIf");
          assertThat(whatIf.path("caveats")).isEmpty();
          assertThat(largestError(whatIf.at("/now/bytes"), trueBytes())).isLessThan(0.01);
        });
    JsonNode answer =
        Cli.run(
                Stream.concat(
                        Stream.of("capacity", "--format=json", "--monitor=" + url),
                        Stream.of(flags))
                    .toArray())
            .json()
            .path("whatIf");
    System.out.println(answer.path("summary").asText());
    return answer;
  }

  private void compare(String name, JsonNode predicted) throws Exception {
    settle();
    BsonTimestamp from = cluster.now();
    Thread.sleep(40_000);
    // The shards are counted one after another, so a later one would otherwise have more.
    paused = true;
    Thread.sleep(3000);
    JsonNode writes =
        cluster
            .writesSince(
                from, DATABASE, spare == null ? Map.of() : Map.of(PlainShard.NAME, PlainShard.NAME))
            .path(ORDERS);
    paused = false;
    errors.put(name + " writes", largestError(predicted.path("writesPerSecond"), writes));
    errors.put(name + " bytes", largestError(predicted.path("bytes"), trueBytes()));
    System.out.println(
        name + ": predicted " + predicted + ", measured " + writes + trueBytes() + errors);
  }

  /** On an emulated server, migrations under load often fail and start again. */
  private void settle() {
    paused = true;
    await()
        .atMost(Duration.ofMinutes(8))
        .pollInterval(Duration.ofSeconds(2))
        .during(Duration.ofSeconds(4))
        .until(
            () ->
                cluster
                    .admin("{balancerCollectionStatus: '%s'}", ORDERS)
                    .getBoolean("balancerCompliant")
                    .getValue());
    paused = false;
  }

  private JsonNode trueBytes() {
    ObjectNode bytes = Cli.JSON.createObjectNode();
    cluster
        .client()
        .getDatabase("admin")
        .aggregate(
            List.of(
                Document.parse("{$shardedDataDistribution: {}}"),
                new Document("$match", new Document("ns", ORDERS))))
        .first()
        .getList("shards", Document.class)
        .forEach(
            shard ->
                bytes.put(
                    shard.getString("shardName"),
                    shard.get("ownedSizeBytes", Number.class).longValue()));
    return bytes;
  }

  private static double largestError(JsonNode predicted, JsonNode real) {
    return predicted
        .propertyStream()
        .mapToDouble(
            shard ->
                Math.abs(
                    shard.getValue().asDouble() / sumOf(predicted)
                        - real.path(shard.getKey().replace("new shard 1", PlainShard.NAME))
                                .asDouble()
                            / sumOf(real)))
        .max()
        .orElseThrow();
  }

  private static double sumOf(JsonNode byShard) {
    return byShard.valueStream().mapToDouble(JsonNode::asDouble).sum();
  }

  private String rootUri() {
    return cluster.uriOf("mongos", "root", RealCluster.PASSWORD);
  }
}
