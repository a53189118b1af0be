package io.shardwatch.app.kafka;

import io.shardwatch.app.support.Failure;
import io.shardwatch.connectors.ConnectorConfig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.connect.connector.policy.NoneConnectorClientConfigOverridePolicy;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.Worker;
import org.apache.kafka.connect.runtime.isolation.Plugins;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.runtime.standalone.StandaloneConfig;
import org.apache.kafka.connect.runtime.standalone.StandaloneHerder;
import org.apache.kafka.connect.util.ConnectorTaskId;
import org.apache.kafka.connect.util.FutureCallback;

/** A standalone Kafka Connect worker in this process, without its REST server. */
public final class EmbeddedConnect implements AutoCloseable {
  /** Unless the user sets them. */
  public static final Map<String, String> PRODUCER =
      Map.of(
          "compression.type",
          "lz4",
          "enable.idempotence",
          "true",
          "batch.size",
          "262144",
          // The largest event, with its token as the key. One that is refused would block the feed.
          "max.request.size",
          Integer.toString(32 << 20));

  private static final long TIMEOUT_SECONDS = 120;

  private final OffsetFile offsets;
  private final StandaloneHerder herder;

  public EmbeddedConnect(KafkaAccess kafka, Path offsetsFile) {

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
    settings.put("offset.storage.file.filename", OffsetFile.draftOf(offsetsFile).toString());
    settings.put("offset.flush.interval.ms", "5000");
    settings.put("topic.creation.enable", "false");
    // Both connectors are on the class path, so the slow scan for plugins would find nothing new.
    settings.put("plugin.discovery", "service_load");
    PRODUCER.forEach((name, value) -> settings.putIfAbsent("producer." + name, value));

    var plugins = new Plugins(settings);
    var config = new StandaloneConfig(settings);
    offsets =
        new OffsetFile(
            offsetsFile,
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
    await(started, connector.name() + " did not start");
  }

  /** Ends a connector, if there is one of that name. Its offsets stay. */
  public void stop(String connector) throws InterruptedException {
    if (herder.connectors().contains(connector)) {
      var stopped = new FutureCallback<Herder.Created<ConnectorInfo>>();
      herder.deleteConnectorConfig(connector, stopped);
      await(stopped, connector + " did not stop");
    }
  }

  private static void await(Future<?> change, String otherwise) throws InterruptedException {
    try {
      change.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new Failure("the connector " + otherwise + ": " + Failure.rootCause(e).getMessage(), e);
    }
  }

  public OffsetFile offsets() {
    return offsets;
  }

  /** The first line of each failed connector's error. */
  public Map<String, String> failures() {
    Map<String, String> failures = new TreeMap<>();
    for (String name : herder.connectors()) {
      herder.connectorStatus(name).tasks().stream()
          .filter(task -> task.state().equals("FAILED"))
          .forEach(task -> failures.put(name, reasonIn(task.trace())));
    }
    return failures;
  }

  /** Connect wraps what a transformation throws in an error that says nothing. */
  private static String reasonIn(String trace) {
    return trace
        .lines()
        .filter(line -> !line.startsWith("\t") && !line.contains("Tolerance exceeded"))
        .findFirst()
        .orElse("");
  }

  /** Restarts only its failed tasks. If that fails, the connector is among the failures again. */
  public void restart(String connector) {
    herder.connectorStatus(connector).tasks().stream()
        .filter(task -> task.state().equals("FAILED"))
        .forEach(
            task ->
                herder.restartTask(
                    new ConnectorTaskId(connector, task.id()), (failure, done) -> {}));
  }

  @Override
  public void close() {
    herder.stop();
  }
}
