package io.shardwatch.app.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.utils.Time;

/**
 * Removes an embedded broker's last run from its cluster's metadata, with only the controller up.
 *
 * <p>After a crash that run still counts as every partition's leader. The next broker would act on
 * that before it accepts connections, and so could not deliver the markers of a commit that the
 * crash cut short. Once the old lease ended, Kafka would take the leaderless partitions for deleted
 * and skip their markers. That transaction would stay open for ever, and no judge could start.
 */
final class StaleRegistration {
  private static final int MAX_ATTEMPTS = 300;
  private static final int RETRY_MILLIS = 200;

  private StaleRegistration() {}

  /**
   * @param node the settings of the broker and controller that are about to start
   * @param signIn what a client of the controller needs
   */
  static void remove(Properties node, int nodeId, Map<String, String> signIn)
      throws ExecutionException, InterruptedException {
    String controller = node.getProperty("controller.quorum.voters").replace(nodeId + "@", "");
    Map<String, Object> client = new HashMap<>(signIn);
    client.put(AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG, controller);
    var alone = new Properties();
    alone.putAll(node);
    alone.put("process.roles", "controller");
    alone.put("listeners", node.getProperty("controller.listener.names") + "://" + controller);
    var server = new KafkaRaftServer(KafkaConfig.fromProps(alone, false), Time.SYSTEM);
    server.startup();
    try {
      unregister(nodeId, client);
    } finally {
      server.shutdown();
      server.awaitShutdown();
    }
  }

  /** A controller that is still reading its log refuses a client, and that client stays refused. */
  private static void unregister(int nodeId, Map<String, Object> client)
      throws ExecutionException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try (Admin admin = Admin.create(client)) {
        admin.unregisterBroker(nodeId).all().get();
        return;
      } catch (ExecutionException e) {
        if (e.getCause() instanceof BrokerIdNotRegisteredException) {
          return;
        }
        if (!(e.getCause() instanceof UnsupportedVersionException) || attempt == MAX_ATTEMPTS) {
          throw e;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }
}
