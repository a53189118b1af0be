package io.shardwatch.app.kafka;

import io.shardwatch.app.support.Failure;
import io.shardwatch.connectors.ConnectorConfig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.connect.connector.policy.NoneConnectorClientConfigOverridePolicy;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.Worker;
import org.apache.kafka.connect.runtime.isolation.Plugins;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorStateInfo;
import org.apache.kafka.connect.runtime.standalone.StandaloneConfig;
import org.apache.kafka.connect.runtime.standalone.StandaloneHerder;
import org.apache.kafka.connect.storage.FileOffsetBackingStore;
import org.apache.kafka.connect.util.FutureCallback;

/** A standalone Kafka Connect worker in this process, without its REST server. */
public final class EmbeddedConnect implements AutoCloseable {
  private static final long START_TIMEOUT_SECONDS = 120;

  private final Path offsetsFile;
  private final StandaloneHerder herder;

  public EmbeddedConnect(KafkaAccess kafka, Path offsetsFile) {
    this.offsetsFile = offsetsFile;
    Map<String, String> settings = new HashMap<>(kafka.passed());
    kafka
        .passed()
        .forEach(
            (name, value) ->
                List.of("producer.", "admin.")
                    .forEach(client -> settings.put(client + name, value)));
    settings.put("bootstrap.servers", kafka.servers());
    settings.put("key.converter", JsonConverter.class.getName());
    settings.put("value.converter", JsonConverter.class.getName());
    settings.put("offset.storage.file.filename", offsetsFile.toString());
    settings.put("offset.flush.interval.ms", "5000");
    settings.put("topic.creation.enable", "false");
    // Both connectors are on the class path, so the slow scan for plugins would find nothing new.
    settings.put("plugin.discovery", "service_load");
    settings.putIfAbsent("producer.compression.type", "lz4");
    settings.putIfAbsent("producer.enable.idempotence", "true");

    var plugins = new Plugins(settings);
    var config = new StandaloneConfig(settings);
    var offsets =
        new FileOffsetBackingStore(
            plugins.newInternalConverter(
                true, JsonConverter.class.getName(), Map.of("schemas.enable", "false")));
    offsets.configure(config);
    var policy = new NoneConnectorClientConfigOverridePolicy();
    herder =
        new StandaloneHerder(
            new Worker("shardwatch", Time.SYSTEM, plugins, config, offsets, policy),
            config.kafkaClusterId(),
            policy);
    herder.start();
  }

  public void start(ConnectorConfig connector) throws InterruptedException {
    Map<String, String> config = new HashMap<>(connector.config());
    config.put("name", connector.name());
    var started = new FutureCallback<Herder.Created<ConnectorInfo>>();
    herder.putConnectorConfig(connector.name(), config, false, started);
    try {
      started.get(START_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new Failure(
          "the connector "
              + connector.name()
              + " did not start: "
              + Failure.rootCause(e).getMessage(),
          e);
    }
  }

  /** Connect never restarts a failed task, so a monitor that went on would be blind. */
  public void requireRunning() {
    for (String name : herder.connectors()) {
      for (ConnectorStateInfo.TaskState task : herder.connectorStatus(name).tasks()) {
        if (task.state().equals("FAILED")) {
          throw new Failure(
              task.trace().contains("ResumeToken not found")
                  ? "the oplog no longer reaches back to where shardwatch stopped; delete "
                      + offsetsFile
                      + " to go on from now, with a gap"
                  : "the connector "
                      + name
                      + " failed: "
                      + task.trace().lines().findFirst().orElse(""));
        }
      }
    }
  }

  @Override
  public void close() {
    herder.stop();
  }
}
