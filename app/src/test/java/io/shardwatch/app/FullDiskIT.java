package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A monitor with its embedded broker, on a small file system that only it sees. */
@Tag("full")
class FullDiskIT {
  private static final String SCRIPT =
      """
      mount -t tmpfs -o size=150m tmpfs disk
      (until [ -e fill ] || ! kill -0 $$; do sleep 0.2; done; cat /dev/zero >disk/filler) 2>/dev/null &
      JAVA_OPTS="$JAVA_OPTS -Djava.io.tmpdir=$PWD/disk" exec "$0" demo --port=0
      """;

  @Test
  void itStopsAndSaysWhy(@TempDir Path directory) throws Exception {
    Files.createDirectory(directory.resolve("disk"));
    assumeTrue(
        new ProcessBuilder("sh", "-c", "unshare -rm mount -t tmpfs tmpfs disk")
                .directory(directory.toFile())
                .start()
                .waitFor()
            == 0,
        "This machine allows no private mounts.");
    try (var demo =
        new Launched(
            Path.of("unshare"),
            directory,
            Map.of(),
            "-rm",
            "sh",
            "-ec",
            SCRIPT,
            Cli.ROOT.resolve("shardwatch"))) {
      demo.eventually(120, () -> assertThat(demo.json("/api/status").path("writes")).isNotEmpty());
      Files.createFile(directory.resolve("fill"));
      Cli ended = demo.result();

      assertThat(ended.status()).isEqualTo(1);
      assertThat(ended.err()).containsPattern("shardwatch: the disk of .* is full");
    }
  }
}
