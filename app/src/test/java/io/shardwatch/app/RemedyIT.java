package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Mongosh;
import io.shardwatch.app.testing.RealCluster;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pastes what the alerts print into mongosh, on a real cluster with the balancer on. */
class RemedyIT {
  /** Its name would break a command that did not quote it. */
  private static final String RANGES = "fix.o'r\"d\\ers";

  @TempDir Path directory;
  private final Random random = new Random(3);
  private RealCluster cluster;

  @BeforeEach
  void fillThreeShardsEvenly() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'fix', primaryShard: 'shard0'}");
    String quoted = RANGES.replace("\\", "\\\\").replace("'", "\\'");
    cluster.shardInThousands(quoted, "k");
    cluster.shardInThousands("fix.tenants", "tenant");
    cluster.admin("{shardCollection: 'fix.clicks', key: {_id: 1}}");
    cluster
        .collection(RANGES)
        .insertMany(
            Load.documents(3000, k -> new Document("k", k).append("padding", new byte[9000])));
    cluster.collection("fix.clicks").insertMany(Load.documents(2000, i -> new Document()));
    cluster.admin("{configureCollectionBalancing: '%s', chunkSize: 1}", quoted);
    assertThatThrownBy(
            () ->
                cluster.admin(
                    "{moveRange: '%s', min: {k: 1000}, max: {k: 1333}, toShard: 'shard0'}", quoted))
        .as("a third of the hot chunk, in one move")
        .hasMessageContaining("ChunkTooBig");
    cluster.admin("{balancerStart: 1}");
  }

  @AfterEach
  void stopBalancer() {
    cluster.admin("{balancerStop: 1}");
  }

  @Test
  void eachRemedyResolvesItsAlertWhileTheLoadGoesOn() throws Exception {
    try (var watch =
            new Launched(
                directory,
                "watch",
                cluster.uri(),
                "--port=0",
                "--include=fix",
                "--min-shard-rate=15",
                "--min-key-writes=100",
                "--shard-window=20s",
                "--key-window=60s",
                "--fire-after=20s",
                "--resolve-after=20s");
        var load = new Load(this::writeOneSecond)) {
      watch.eventually(
          180,
          () ->
              assertThat(watch.firing())
                  .containsExactlyInAnyOrder(
                      "hot_shard/shard1", "hot_key/fix.tenants", "monotonic_key/fix.clicks"));
      JsonNode alerts = watch.json("/api/alerts");
      assertThat(alerts.findValuesAsText("cause")).containsExactly("hot_range");
      for (JsonNode alert : alerts) {
        assertThat(alert.path("remedy").asText()).endsWith(alert.path("commands").asText());
        Mongosh.paste(
            cluster.uriOf("mongos", "root", RealCluster.PASSWORD),
            alert.path("commands").asText(),
            directory);
      }

      watch.eventually(180, () -> assertThat(watch.firing()).isEmpty());
      JsonNode status = watch.json("/api/status");
      assertThat(status.path("state").asText()).isEqualTo("watching");
      double[] rates =
          status
              .path("shards")
              .valueStream()
              .mapToDouble(shard -> shard.path("writesPerSecond").asDouble())
              .sorted()
              .toArray();
      assertThat(rates[2] / rates[0]).as(status.path("shards").toString()).isLessThan(1.7);
      assertThat(status.at("/collections/fix.tenants/key"))
          .isEqualTo(Cli.parse("{\"tenant\": 1, \"_id\": \"hashed\"}"));
    }
  }

  private void writeOneSecond() {
    cluster
        .collection(RANGES)
        .bulkWrite(
            Stream.generate(
                    () ->
                        new UpdateOneModel<Document>(
                            Filters.eq("k", 1000 + random.nextInt(1000)), Updates.inc("n", 1)))
                .limit(80)
                .toList(),
            new BulkWriteOptions().ordered(false));
    cluster
        .collection("fix.tenants")
        .insertMany(
            Load.documents(6, i -> new Document("tenant", i < 4 ? 5 : random.nextInt(3000))));
    cluster.collection("fix.clicks").insertMany(Load.documents(4, i -> new Document()));
  }
}
