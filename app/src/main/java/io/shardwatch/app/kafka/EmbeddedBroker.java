package io.shardwatch.app.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.app.support.DiskSpace;
import io.shardwatch.app.support.Halt;
import io.shardwatch.model.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A one-node Kafka cluster in this process, on loopback ports that the system picks. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final int NODE_ID = 1;
  private static final String CONTROLLER = "CONTROLLER";

  /** Nothing else ever joins, so every directory can use the same id. */
  private static final String CLUSTER_ID = "c2hhcmR3YXRjaC1lbWJlZA";

  private final KafkaRaftServer server;
  private final KafkaAccess access;

  /** Open to every user of the machine, as a stand-in for someone's own Kafka in a test. */
  public EmbeddedBroker(Path directory) throws Exception {
    this(directory, Map.of());
  }

  /**
   * @param overrides broker settings in place of ours
   */
  public EmbeddedBroker(Path directory, Map<String, String> overrides) throws Exception {
    this(directory, overrides, Map.of());
  }

  private EmbeddedBroker(Path directory, Map<String, String> overrides, Map<String, String> signIn)
      throws Exception {
    String logs = directory.toAbsolutePath().toString();
    if (logs.contains(",")) {
      throw new BadInputException(
          "Kafka cannot keep its data under a path with a comma; choose another --data-dir");
    }
    explainAHalt(directory);
    boolean ranBefore = Files.exists(directory.resolve("meta.properties"));
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(NODE_ID)
        .setClusterId(CLUSTER_ID)
        .addDirectory(logs)
        .setMetadataLogDirectory(logs)
        .setControllerListenerName(CONTROLLER)
        .setReleaseVersion(MetadataVersion.latestProduction())
        .setIgnoreFormatted(true)
        .run();
    String clients;
    String controller;
    try (var first = loopbackSocket();
        var second = loopbackSocket()) {
      clients = "127.0.0.1:" + first.getLocalPort();
      controller = "127.0.0.1:" + second.getLocalPort();
    }
    var config = new Properties();
    try (InputStream defaults = EmbeddedBroker.class.getResourceAsStream("/broker.properties")) {
      config.load(defaults);
    }
    config.put("node.id", Integer.toString(NODE_ID));
    config.put("log.dirs", logs);
    config.put("listeners", "PLAINTEXT://" + clients + ',' + CONTROLLER + "://" + controller);
    config.put("controller.listener.names", CONTROLLER);
    config.put("controller.quorum.voters", NODE_ID + "@" + controller);
    config.putAll(overrides);
    if (ranBefore) {
      StaleRegistration.remove(config, NODE_ID, signIn);
    }
    server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
    server.startup();
    access = new KafkaAccess(clients, signIn);
  }

  /** Serves only clients that are made from its {@link #access()}. */
  public static EmbeddedBroker withSecret(Path directory) throws Exception {
    var secret = new BrokerSecret();
    return new EmbeddedBroker(directory, secret.ofTheBroker(), secret.ofAClient());
  }

  public KafkaAccess access() {
    return access;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  /** Kafka halts the process when it cannot write, and logs why to the same disk. */
  @SuppressWarnings("SystemOut") // Nothing that is buffered outlives a halt.
  private static void explainAHalt(Path directory) {
    Exit.setHaltProcedure(
        (status, message) -> {
          System.err.println(
              "shardwatch: "
                  + DiskSpace.shortageIn(directory)
                      .orElse(
                          "the embedded broker cannot use its files in "
                              + directory
                              + "; check the disk, and see shardwatch.log beside them"));
          Halt.now(1);
        });
  }

  private static ServerSocket loopbackSocket() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }
}
