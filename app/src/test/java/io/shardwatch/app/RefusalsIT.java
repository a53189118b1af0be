package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.app.testing.Tools;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.bson.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way in which {@code watch} cannot start gets one line, and never the password. */
@Order(3)
class RefusalsIT {
  @TempDir Path directory;
  private RealCluster cluster;

  @BeforeEach
  void startCluster() throws Exception {
    cluster = RealCluster.get();
  }

  @Test
  void anUnreachableServer() throws Exception {
    assertThat(
            refusal(
                "mongodb://monitor:"
                    + RealCluster.PASSWORD
                    + "@127.0.0.1:"
                    + Tools.freePort()
                    + "/?serverSelectionTimeoutMS=500"))
        .contains("cannot reach MongoDB at 127.0.0.1", "Connection refused", "check the host");
  }

  @Test
  void aWrongOrMissingPassword() throws Exception {
    assertThat(refusal(cluster.uriOf("mongos", "monitor", RealCluster.PASSWORD + "x")))
        .contains("refused to sign in the user monitor", "authSource");
    assertThat(refusal(cluster.uriOf("mongos", null, null))).contains("requires authentication");
  }

  @ParameterizedTest
  @CsvSource({"readAnyDatabase,clusterMonitor", "clusterMonitor,readAnyDatabase"})
  void aMissingRole(String held, String missing) throws Exception {
    cluster.createUser("mongos", held, "'" + held + "'");
    assertThat(refusal(cluster.uriOf("mongos", held, RealCluster.PASSWORD)))
        .contains("grant it the role " + missing);
  }

  @Test
  @Tag("full")
  void aStandaloneServer() throws Exception {
    cluster.startOutsider("alone", false);
    assertThat(refusal(cluster.uriOf("alone", null, null))).contains("standalone server", "mongos");
    cluster.kill("alone");
  }

  @Test
  void aBusyPort() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var watch =
            new Launched(directory, "watch", cluster.uri(), "--port=" + taken.getLocalPort())) {
      assertThat(watch.result().refusal(1)).contains("port " + taken.getLocalPort(), "--port");
    }
  }

  @Test
  @Tag("full")
  void aReplicaSetIsAcceptedAndItsDataDirectoryServesNoOtherProcessOrCluster() throws Exception {
    cluster.startOutsider("plain", true);
    try (var watch =
        new Launched(
            directory,
            "watch",
            cluster.uriOf("plain", "monitor", RealCluster.PASSWORD),
            "--port=0")) {
      watch.url();
      assertThat(watch.err()).contains("only write rates and candidate keys apply");
      cluster
          .client("plain")
          .getDatabase("app")
          .getCollection("c")
          .insertMany(Load.documents(25, i -> new Document()));
      assertThat(refusal(cluster.uri())).contains("in use by another shardwatch", "--data-dir");
      watch.eventually(
          90,
          () ->
              assertThat(watch.json("/api/status").path("writes"))
                  .isEqualTo(Cli.parse("{\"app.c\": {\"plain\": 25}}")));
    }
    Cli check =
        Cli.run("check", cluster.uriOf("plain", "monitor", RealCluster.PASSWORD), "--duration=1s");
    assertThat(check.status()).as(check.err()).isZero();
    assertThat(check.out()).contains("Nothing was found", "this is a replica set", "| app.c |");
    cluster
        .client("plain")
        .getDatabase("app")
        .getCollection("d")
        .insertMany(Load.documents(1000, i -> new Document("k", i * 617 % 1000)));
    JsonNode review =
        Cli.run(
                "review",
                "app.d",
                "--mongodb-uri",
                cluster.uriOf("plain", "monitor", RealCluster.PASSWORD),
                "--key={k: 1}",
                "--duration=1s",
                "--format=json")
            .json();
    assertThat(review.path("summary").asText()).as("%s", review).isEqualTo("Shard on {k: 1}.");
    cluster.kill("plain");
    assertThat(refusal(cluster.uri())).contains("another MongoDB cluster");
  }

  private String refusal(String uri) throws Exception {
    try (var watch = new Launched(directory, "watch", uri, "--port=0")) {
      String line = watch.result().refusal(1);
      assertThat(line).doesNotContain(RealCluster.PASSWORD);
      return line;
    }
  }
}
