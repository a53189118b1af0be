package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** Runs all the servers in one container, which Testcontainers removes when the tests end. */
final class DockerMongoHost implements MongoHost {
  private static final int FIRST_PORT = 37_000;
  private static final int PORTS = 24;

  private final GenericContainer<?> container =
      new GenericContainer<>("mongo:" + System.getProperty("mongodb", "8.0.26"));
  private int nextPort = FIRST_PORT;

  DockerMongoHost() {
    container
        .withCommand("sleep", "infinity")
        // Without it, MongoDB 8 crashes or refuses to start on Linux 6.19 and later.
        .withEnv("GLIBC_TUNABLES", "glibc.pthread.rseq=1")
        .withExposedPorts(
            IntStream.range(FIRST_PORT, FIRST_PORT + PORTS).boxed().toArray(Integer[]::new))
        .waitingFor(Wait.forSuccessfulCommand("true"))
        .start();
  }

  @Override
  public int freePort() {
    return nextPort++;
  }

  @Override
  public String addressOf(int port) {
    return container.getHost() + ':' + container.getMappedPort(port);
  }

  @Override
  public String directory(String name) throws Exception {
    run(List.of("mkdir", "-p", "/data/" + name));
    return "/data/" + name;
  }

  @Override
  public String privateFile(String name, String content) {
    container.copyFileToContainer(Transferable.of(content, 0600), "/data/" + name);
    return "/data/" + name;
  }

  @Override
  public void start(int port, String program, List<String> args) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "\"$@\" >/data/$0.log 2>&1 & echo $! >/data/$0.pid",
                Integer.toString(port),
                program,
                "--bind_ip_all",
                "--port",
                Integer.toString(port)));
    command.addAll(args);
    run(command);
  }

  @Override
  public void kill(int port) throws Exception {
    signal(port, "KILL");
  }

  @Override
  public void signal(int port, String name) throws Exception {
    run(List.of("sh", "-c", "kill -" + name + " $(cat /data/" + port + ".pid)"));
  }

  private void run(List<String> command) throws Exception {
    var result = container.execInContainer(command.toArray(String[]::new));
    assertThat(result.getExitCode()).as(result.getStderr()).isZero();
  }
}
