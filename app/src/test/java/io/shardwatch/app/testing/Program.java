package io.shardwatch.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Another program, with its output in a file. */
public final class Program implements AutoCloseable {
  private final Process process;
  private final Path output;

  public Program(ProcessBuilder builder) throws IOException {
    output = Files.createTempFile(Cli.ROOT.resolve("app/target"), "program", ".log");
    process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
  }

  public static ProcessBuilder command(Object... words) {
    return new ProcessBuilder(Stream.of(words).map(String::valueOf).toList())
        .directory(Cli.ROOT.toFile());
  }

  /** Runs to the end, checks for success, and returns the output. */
  public static String run(ProcessBuilder builder) throws IOException {
    try (var program = new Program(builder)) {
      assertThat(program.exitStatus()).as("%s%n%s", builder.command(), program.output()).isZero();
      return program.output();
    }
  }

  public int exitStatus() {
    return process.onExit().orTimeout(15, TimeUnit.MINUTES).join().exitValue();
  }

  public String output() throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
