package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The real MongoDB shell, from its makers' npm package. */
public final class Mongosh {
  private Mongosh() {}

  public static ProcessBuilder command(String uri, Path home, String... args) throws IOException {
    // Without these, the shell reports its use and looks for updates.
    Files.writeString(
        Files.createDirectories(home.resolve(".mongodb/mongosh")).resolve("config"),
        """
        {"enableTelemetry": false, "updateURL": "", "snippetAutoload": false, "snippetIndexSourceURLs": ""}\
        """);
    ProcessBuilder builder =
        Program.command(
            Stream.concat(
                    Stream.of(
                        Tools.fromNpm("mongosh@2.12.0").resolve(".bin/mongosh"), uri, "--quiet"),
                    Stream.of(args))
                .toArray());
    builder
        .environment()
        .putAll(
            Map.of("HOME", home.toString(), "MONGOSH_FORCE_DISABLE_TELEMETRY_FOR_TESTING", "1"));
    return builder;
  }

  /** Types the lines at the shell's prompt, as a paste would, and fails on any error. */
  public static void paste(String uri, String lines, Path home) throws IOException {
    Path typed =
        Files.writeString(
            Files.createTempFile(home, "typed", ".js"), lines + "\nprint('paste', 'done')\n");
    assertThat(Program.run(command(uri, home).redirectInput(typed.toFile())))
        .as(lines)
        .doesNotContain("Error")
        .contains("paste done");
  }
}
