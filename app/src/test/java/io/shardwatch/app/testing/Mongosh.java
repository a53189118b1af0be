package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The real MongoDB shell, from its makers' npm package. */
public final class Mongosh {
  private static final String END = "paste done";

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

  /** Types the lines at the shell's prompt, fails on any error, and returns the output. */
  public static String paste(String uri, String lines, Path home) throws IOException {
    String output = tryPaste(uri, lines, home);
    assertThat(output).as(lines).doesNotContain("Uncaught", "Error:", "Stopped.");
    return output;
  }

  /** Returns the output of a paste that may end in an error. */
  public static String tryPaste(String uri, String lines, Path home) throws IOException {
    try (Program shell = startPaste(uri, lines, home)) {
      if (!RealCluster.ORPHAN_DELAY.isZero()) {
        // An undo waits for orphans to be deleted, which can outlast the time limit of a program.
        await()
            .atMost(RealCluster.ORPHAN_DELAY.multipliedBy(2).plusMinutes(5))
            .until(() -> shell.output().contains(END));
      }
      assertThat(shell.exitStatus()).as(shell.output()).isZero();
      assertThat(shell.output()).as(lines).contains(END);
      return shell.output();
    }
  }

  /** Starts a script from a file. Closing the result kills the shell. */
  public static Program startFile(String uri, String script, Path home) throws IOException {
    Path file = Files.writeString(Files.createTempFile(home, "plan", ".js"), script);
    return new Program(command(uri, home, "--file", file.toString()));
  }

  /** Starts a paste. Closing the result kills the shell, wherever it has got to. */
  public static Program startPaste(String uri, String lines, Path home) throws IOException {
    Path typed =
        Files.writeString(
            Files.createTempFile(home, "typed", ".js"), lines + "\nprint('paste', 'done')\n");
    return new Program(command(uri, home).redirectInput(typed.toFile()));
  }
}
