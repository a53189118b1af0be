package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code watch} goes on from what its topic holds, whatever else has changed or been lost. */
@Tag("full")
class ResumeIT {
  @TempDir Path directory;
  private RealCluster cluster;
  private Launched watch;

  @BeforeEach
  void connect() throws Exception {
    cluster = RealCluster.get();
  }

  @AfterEach
  void cleanUp() {
    watch.close();
    Stream.of("kept", "noise").forEach(name -> cluster.client().getDatabase(name).drop());
  }

  @Test
  void afterANarrowerScopeAndAPowerLoss() throws Exception {
    Path data = directory.resolve("shardwatch-data");
    start("--include=kept,noise");
    insert("kept.orders", 100);
    // So that the last record is an event which the next pipeline leaves out.
    try (var noise =
        new Load(() -> IntStream.range(0, 20).forEach(i -> insertSlowly("noise.log")))) {
      awaitCounted("kept.orders", 100);
      assertThat(watch.stop().status()).isZero();
    }
    Path older = directory.resolve("older-kafka");
    PathUtils.copyDirectory(data.resolve("kafka"), older);
    insert("kept.orders", 300);
    start("--include=kept");
    awaitCounted("kept.orders", 400);
    assertThat(watch.stop().status()).isZero();

    // The offsets and the local stores now know of 300 writes that Kafka does not.
    PathUtils.deleteDirectory(data.resolve("kafka"));
    Files.move(older, data.resolve("kafka"));
    Files.write(data.resolve("format-version"), new byte[0]);
    insert("kept.orders", 50);
    start("--include=kept");
    awaitCounted("kept.orders", 450);
    assertThat(watch.stop().status()).isZero();

    Files.write(data.resolve("connect.offsets"), new byte[64]);
    insert("kept.orders", 200);
    start("--include=kept");
    awaitCounted("kept.orders", 650);
  }

  @Test
  void afterItsOwnDatabaseWasDroppedInABacklog() throws Exception {
    insert("kept.before", 1);
    start("--include=kept", "--per-database");
    assertThat(watch.stop().status()).isZero();
    insert("kept.before", 30);
    cluster.client().getDatabase("kept").drop();
    insert("kept.after", 70);
    start("--include=kept", "--per-database");

    awaitCounted("kept.after", 70);
    awaitCounted("kept.before", 30);
  }

  private void start(String... options) throws IOException {
    watch =
        new Launched(
            directory,
            "watch",
            Stream.concat(Stream.of(cluster.uri(), "--port=0"), Stream.of(options)).toArray());
    watch.url();
  }

  private void awaitCounted(String namespace, int writes) {
    watch.eventually(
        90,
        () -> {
          JsonNode status = watch.json("/api/status");
          int counted =
              status.path("writes").path(namespace).valueStream().mapToInt(JsonNode::asInt).sum();
          assertThat(counted).as(status.toString()).isEqualTo(writes);
          assertThat(status.has("gaps")).isFalse();
        });
    assertThat(watch.err()).doesNotContain("Gap in");
  }

  private void insert(String namespace, int count) {
    cluster.collection(namespace).insertMany(Load.documents(count, i -> new Document()));
  }

  /** Often enough that the connector never has an empty poll, after which it sends a heartbeat. */
  private void insertSlowly(String namespace) {
    insert(namespace, 1);
    LockSupport.parkNanos(Duration.ofMillis(40).toNanos());
  }
}
