package io.shardwatch.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Installs the programs that tests need. If it cannot, the test fails and says what to install. */
public final class Tools {
  private static final Path CACHE =
      Path.of(System.getProperty("user.home"), ".cache", "shardwatch");

  private Tools() {}

  /** Returns the program's name, once it is on the path. */
  public static synchronized String fromDebian(String program, String debianPackage) {
    if (Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .noneMatch(directory -> Files.isExecutable(Path.of(directory, program)))) {
      List<String> apt =
          System.getProperty("user.name").equals("root")
              ? List.of("apt-get")
              : List.of("sudo", "-n", "apt-get");
      install(debianPackage, apt, "update");
      install(debianPackage, apt, "install", "-y", "--no-install-recommends", debianPackage);
    }
    return program;
  }

  /** Returns the directory that holds conda-forge's x86-64 build of the packages. */
  public static synchronized Path fromConda(String name, String lastFile, String... packages) {
    Path directory = CACHE.resolve(name);
    if (!Files.exists(directory.resolve(lastFile))) {
      install(
          name,
          List.of(
              "micromamba",
              "create",
              "-y",
              "-p",
              directory.toString(),
              "--platform",
              "linux-64",
              "--override-channels",
              "-c",
              "conda-forge"),
          packages);
    }
    return directory;
  }

  /** Returns the directory that holds the package's {@code node_modules}. */
  public static synchronized Path fromNpm(String name, String version) {
    Path directory = CACHE.resolve(name.replace('/', '-') + '-' + version);
    if (!Files.exists(directory.resolve("package-lock.json"))) {
      install(
          name,
          List.of(
              fromDebian("npm", "npm"),
              "install",
              "--prefix",
              directory.toString(),
              "--omit=optional",
              "--ignore-scripts",
              "--no-audit",
              "--no-fund"),
          name + '@' + version);
    }
    return directory;
  }

  public static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static void install(String what, List<String> installer, String... args) {
    var builder =
        new ProcessBuilder(Stream.concat(installer.stream(), Stream.of(args)).toList())
            .redirectErrorStream(true);
    builder
        .environment()
        .putAll(Map.of("CONDA_OVERRIDE_GLIBC", "2.28", "DEBIAN_FRONTEND", "noninteractive"));
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue())
          .as("installing %s:%n%s", what, output)
          .isZero();
    } catch (IOException e) {
      throw new AssertionError(
          "the tests need " + what + ", and " + installer.get(0) + " to install it", e);
    }
  }
}
