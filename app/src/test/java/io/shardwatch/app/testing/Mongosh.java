package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The real MongoDB shell, from its makers' npm package. */
public final class Mongosh {
  private Mongosh() {}

  /** Types the lines at the shell's prompt, as a paste would, and fails on any error. */
  public static void paste(String uri, String lines, Path home) throws Exception {
    Path output = Files.createTempFile(home, "mongosh", ".out");
    Path shell = Tools.fromNpm("mongosh", "2.12.0").resolve("node_modules/.bin/mongosh");
    // Without this, the shell reports usage and looks for updates.
    Path config = Files.createDirectories(home.resolve(".mongodb/mongosh"));
    Files.writeString(
        config.resolve("config"),
        "{\"enableTelemetry\": false, \"disableGreetingMessage\": true, \"updateURL\": \"\","
            + " \"snippetAutoload\": false, \"snippetIndexSourceURLs\": \"\"}");
    var builder =
        new ProcessBuilder(shell.toString(), uri, "--quiet")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .redirectInput(
                Files.writeString(
                        Files.createTempFile(home, "mongosh", ".js"),
                        lines + "\nprint('paste', 'done')\n")
                    .toFile());
    builder
        .environment()
        .putAll(
            Map.of("HOME", home.toString(), "MONGOSH_FORCE_DISABLE_TELEMETRY_FOR_TESTING", "1"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as(lines).isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(Files.readString(output)).as(lines).doesNotContain("Error").contains("paste done");
  }
}
