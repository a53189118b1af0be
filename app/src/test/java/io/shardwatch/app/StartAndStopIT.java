package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a monitor's process ends, and what it leaves behind. */
@BesideTheCluster
class StartAndStopIT {
  @TempDir Path directory;
  private Path temporary;

  @BeforeEach
  void makeATemporaryFolder() throws IOException {
    temporary = Files.createDirectory(directory.resolve("tmp"));
  }

  @Test
  void aStopWhileTheBrokerStartsIsQuickAndClean() throws Exception {
    stopTheDemoAt("kafka");
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(
      strings = {"lock", "kafka/meta.properties", "kafka/shardwatch.demo.alerts-0", "streams"})
  void soIsAStopAtAnyOtherStep(String file) throws Exception {
    stopTheDemoAt(file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"run --kafka=", "watch --mongodb-uri=mongodb://"})
  void aStopDoesNotWaitForAServerThatIsSilent(String command) throws Exception {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var monitor = launch("", command + "127.0.0.1:" + silent.getLocalPort())) {
      silent.setSoTimeout(60_000);
      try (var connection = silent.accept()) {
        // Even a kill would leave nothing.
        assertThat(temporary).isEmptyDirectory();
        assertStopsCleanly(monitor);
      }
    }
  }

  @Test
  void aMonitorThatRunsOutOfHeapEndsAndSaysHowToGiveItMore() throws Exception {
    // The log cleaner's buffer alone takes 32 MiB.
    try (var demo = launch("-Xmx40m -Xms40m", "demo")) {
      Cli ended = demo.result();

      assertThat(ended.status()).isEqualTo(1);
      assertThat(ended.err()).containsPattern("shardwatch: out of memory.*JAVA_OPTS=-Xmx");
      assertThat(ended.out()).isEmpty();
      assertThat(directory).isDirectoryNotContaining("glob:**/{hs_err,core}*");
    }
  }

  private void stopTheDemoAt(String file) throws Exception {
    try (var demo = launch("", "demo")) {
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(10))
          .until(
              () -> {
                try (Stream<Path> folders = Files.list(temporary)) {
                  return folders.anyMatch(folder -> Files.exists(folder.resolve(file)));
                }
              });
      assertStopsCleanly(demo);
    }
  }

  private void assertStopsCleanly(Launched monitor) throws InterruptedException {
    Instant asked = Instant.now();
    Cli stopped = monitor.stop();

    assertThat(Duration.between(asked, Instant.now())).isLessThan(Duration.ofSeconds(10));
    assertThat(stopped.status()).as(stopped.err()).isZero();
    assertThat(stopped.err()).doesNotContain("Exception", "shardwatch: ");
    assertThat(temporary).isEmptyDirectory();
  }

  private Launched launch(String javaOptions, String command) throws IOException {
    String options = "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temporary + ' ' + javaOptions;
    return new Launched(
        Cli.ROOT.resolve("shardwatch"),
        directory,
        Map.of("JAVA_OPTS", options),
        (Object[]) (command + " --port=0").split(" "));
  }
}
