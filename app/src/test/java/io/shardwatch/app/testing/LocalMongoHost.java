package io.shardwatch.app.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Runs conda-forge's MongoDB, which is built for x86-64 only and so is emulated elsewhere. */
final class LocalMongoHost implements MongoHost {
  private final Path work = Files.createTempDirectory(Cli.ROOT.resolve("app/target"), "mongodb");
  private final Map<Integer, Process> servers = new ConcurrentHashMap<>();

  LocalMongoHost() throws IOException {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> servers.values().forEach(Process::destroyForcibly)));
  }

  @Override
  public int freePort() throws IOException {
    return Tools.freePort();
  }

  @Override
  public String addressOf(int port) {
    return "127.0.0.1:" + port;
  }

  @Override
  public String directory(String name) throws IOException {
    return Files.createDirectories(work.resolve(name)).toString();
  }

  @Override
  public String privateFile(String name, String content) throws IOException {
    return Files.setPosixFilePermissions(
            Files.writeString(work.resolve(name), content),
            PosixFilePermissions.fromString("rw-------"))
        .toString();
  }

  @Override
  public void start(int port, String program, List<String> args) throws IOException {
    List<String> command =
        new ArrayList<>(Tools.fromConda(program, "mongodb=" + RealCluster.VERSION));
    command.addAll(
        List.of("--bind_ip", "127.0.0.1", "--port", Integer.toString(port), "--nounixsocket"));
    command.addAll(args);
    var server =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(work.resolve(port + ".log").toFile()));
    // MongoDB 8.0 needs this on Linux 6.19 and later.
    server.environment().put("GLIBC_TUNABLES", "glibc.pthread.rseq=1");
    servers.put(port, server.start());
  }

  @Override
  public void kill(int port) {
    servers.remove(port).destroyForcibly().onExit().join();
  }

  @Override
  public void signal(int port, String name) throws IOException {
    Program.run(Program.command("sh", "-c", "kill -" + name + ' ' + servers.get(port).pid()));
  }
}
