package io.shardwatch.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** shardwatch as a separate process, started through the launcher. */
public final class Launched implements AutoCloseable {
  /** A test's processes are short-lived, so the optimising compiler would only slow them. */
  static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private static final Pattern SERVING = Pattern.compile("Serving (http://[^/]+)/");

  /** A test's cluster shares this machine's disk, which may be nearly full. */
  public static final Map<String, String> ANY_DISK =
      Map.of("SHARDWATCH_COLLECTION", "*=mute=cluster_capacity");

  private final Process process;
  private final Path out;
  private final Path err;

  public Launched(Path directory, String command, Object... args) throws IOException {
    this(
        Cli.ROOT.resolve("shardwatch"),
        directory,
        ANY_DISK,
        Stream.concat(Stream.of(command), Stream.of(args)).toArray());
  }

  public Launched(Path launcher, Path directory, Map<String, String> environment, Object... args)
      throws IOException {
    out = Files.createTempFile(directory, "shardwatch", ".out");
    err = Files.createTempFile(directory, "shardwatch", ".err");
    List<String> command =
        Stream.concat(Stream.of(launcher), Stream.of(args)).map(String::valueOf).toList();
    var builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", QUICK_START);

    builder.environment().putAll(environment);
    process = builder.start();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  /** Waits until the assertion passes, and gives up at once if the process ends. */
  public void eventually(int seconds, ThrowingRunnable assertion) {
    try {
      await()
          .atMost(Duration.ofSeconds(seconds))
          .pollInterval(Duration.ofMillis(500))
          .failFast(() -> !process.isAlive())
          .untilAsserted(assertion);
    } catch (Exception e) {
      // Awaitility also throws the checked ones of an assertion.
      throw new AssertionError(e.getMessage() + "\n--- out\n" + out() + "--- err\n" + err(), e);
    }
  }

  public String url() {
    if (!SERVING.matcher(err()).find()) {
      eventually(120, () -> assertThat(err()).containsPattern(SERVING));
    }
    return SERVING.matcher(err()).results().findFirst().orElseThrow().group(1);
  }

  public String get(String path) throws IOException, InterruptedException {
    return Http.get(url() + path);
  }

  public JsonNode json(String path) throws IOException, InterruptedException {
    return Cli.parse(get(path));
  }

  /** Each as its kind and subject, such as {@code hot_key/shop.orders}. */
  public List<String> firing() throws IOException, InterruptedException {
    return json("/api/alerts")
        .valueStream()
        .map(alert -> alert.path("id").asText().split("/", 2)[1])
        .toList();
  }

  /** Such as {@code STOP}. */
  public void signal(String name) throws IOException {
    assertThat(process.isAlive()).as("running:\n" + err()).isTrue();
    Program.run(Program.command("sh", "-c", "kill -" + name + ' ' + process.pid()));
  }

  /** Sends SIGTERM. */
  public Cli stop() throws InterruptedException {
    process.destroy();
    return result();
  }

  public Cli result() throws InterruptedException {
    assertThat(process.waitFor(120, TimeUnit.SECONDS)).as("ended:\n" + err()).isTrue();
    return new Cli(process.exitValue(), out(), err());
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
