package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Saves a data directory of {@code watch} for {@link UpgradeIT}. It is run by hand for each
 * release; {@code testdata/README.md} says how.
 */
class StateFixtureMaker {
  @TempDir Path directory;
  private final Random random = new Random(1);
  private RealCluster cluster;

  @Test
  void make() throws Exception {
    cluster = RealCluster.get();
    cluster.admin("{enableSharding: 'shop', primaryShard: 'shard0'}");
    cluster.shardInThousands("shop.orders", "tenant");
    BsonTimestamp from = cluster.now();
    ObjectNode expected = Cli.JSON.createObjectNode();
    try (var watch =
        new Launched(
            Path.of(System.getProperty("launcher", Cli.ROOT.resolve("shardwatch").toString())),
            directory,
            Map.of(),
            Stream.concat(Stream.of("watch", cluster.uri()), UpgradeIT.SETTINGS.stream())
                .toArray())) {
      watch.url();
      cluster.collection("shop.dropped").insertOne(new Document());
      cluster.collection("shop.dropped").drop();
      try (var load = new Load(this::write)) {
        cluster.admin("{moveChunk: 'shop.orders', find: {tenant: 0}, to: 'shard2'}");
        watch.eventually(180, () -> assertThat(watch.firing()).hasSize(2));
      }
      expected.set("firing", Cli.JSON.valueToTree(watch.firing()));
      // The last writes are in a slice that is still open when it stops.
      Thread.sleep(10_000 - System.currentTimeMillis() % 10_000);
      write();
      Thread.sleep(4000);
      assertThat(watch.stop().status()).isZero();
    }
    expected.set("writes", cluster.writesSince(from, "shop"));
    Files.writeString(directory.resolve("expected.json"), expected.toPrettyString());
    Program.run(
        Program.command(
            "tar",
            "--create",
            "--gzip",
            "--sparse",
            "--owner=0",
            "--group=0",
            // Logs and libraries, which are no state.
            "--exclude=shardwatch.log*",
            "--exclude=LOG*",
            "--exclude=*.so",
            "--file=" + UpgradeIT.FIXTURES.resolve(System.getProperty("release") + ".tar.gz"),
            "--directory=" + directory,
            "expected.json",
            "shardwatch-data"));
  }

  private void write() {
    cluster
        .collection("shop.orders")
        .insertMany(
            Load.documents(30, i -> new Document("tenant", i < 21 ? 1500 : random.nextInt(3000))));
    cluster.collection("shop.settings").insertOne(new Document());
  }
}
