package io.shardwatch.app.testing;

import static org.awaitility.Awaitility.await;

import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.KafkaAccess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A broker in a process of its own, so that a test can kill it. */
public final class BrokerProcess implements AutoCloseable {
  private final Path directory;
  private final int port = Tools.freePort();
  private final int controllerPort = Tools.freePort();
  private Program program;

  public BrokerProcess(Path directory) throws IOException {
    this.directory = directory;
    start();
  }

  public static void main(String[] args) throws Exception {
    new EmbeddedBroker(
        Path.of(args[0]),
        Map.of(
            "listeners",
            "PLAINTEXT://127.0.0.1:" + args[1] + ",CONTROLLER://127.0.0.1:" + args[2],
            "controller.quorum.voters",
            "1@127.0.0.1:" + args[2]));
    System.out.println("serving");
    // Ends with the tests, however they end.
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  public KafkaAccess access() {
    return new KafkaAccess("127.0.0.1:" + port, Map.of());
  }

  public void start() throws IOException {
    ProcessBuilder java =
        Program.command(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-cp",
            System.getProperty("java.class.path"),
            BrokerProcess.class.getName(),
            directory,
            port,
            controllerPort);
    java.environment().put("JDK_JAVA_OPTIONS", Launched.QUICK_START);
    program = new Program(java);
    await().atMost(Duration.ofMinutes(2)).until(() -> program.output().contains("serving"));
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    program.close();
  }
}
