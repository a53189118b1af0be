package io.shardwatch.connectors.catalog;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.SourceConnector;

/**
 * Polls a cluster's {@code config} database into a compacted topic with one partition, and samples
 * its stored documents and polls its load into two others.
 */
public final class CatalogConnector extends SourceConnector {

  public static final String URI = "connection.uri";
  public static final String TOPIC = "topic";
  public static final String SAMPLES_TOPIC = "samples.topic";
  public static final String LOAD_TOPIC = "load.topic";
  public static final String SCOPE = "scope";
  static final String POLL_INTERVAL = "poll.interval.ms";

  static final ConfigDef CONFIG =
      new ConfigDef()
          .define(
              URI,
              ConfigDef.Type.PASSWORD,
              ConfigDef.Importance.HIGH,
              "The mongos URI. Its user needs the clusterMonitor role.")
          .define(
              TOPIC,
              ConfigDef.Type.STRING,
              ConfigDef.Importance.HIGH,
              "The catalog topic: compacted, with one partition.")
          .define(
              SAMPLES_TOPIC,
              ConfigDef.Type.STRING,
              "",
              ConfigDef.Importance.MEDIUM,
              "The compacted topic for samples of stored documents."
                  + " Without it, none are taken.")
          .define(
              LOAD_TOPIC,
              ConfigDef.Type.STRING,
              "",
              ConfigDef.Importance.MEDIUM,
              "The compacted topic for polls of reads and operation time."
                  + " Without it, those are unknown.")
          .define(
              SCOPE,
              ConfigDef.Type.STRING,
              "{}",
              ConfigDef.Importance.MEDIUM,
              "As JSON, the watched collections and their candidate keys, for which indexes, sizes"
                  + " and sampled queries are read.")
          .define(
              POLL_INTERVAL,
              ConfigDef.Type.LONG,
              1000,
              ConfigDef.Range.between(100, 5000),
              ConfigDef.Importance.LOW,
              "The pause between polls. Each write waits for the poll after it.");

  private Map<String, String> settings = Map.of();

  static String release() {
    return requireNonNullElse(
        CatalogConnector.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  @Override
  public void start(Map<String, String> props) {
    settings = Map.copyOf(props);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return CatalogTask.class;
  }

  /**
   * A task has one producer, and stops sending while any of its topics is missing or refuses a
   * record. So the routing, which every write waits for, has a task to itself.
   */
  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    if (maxTasks > 1) {
      return List.of(taskFor(CatalogTask.Work.ROUTING), taskFor(CatalogTask.Work.SURVEY));
    }

    return List.of(taskFor(CatalogTask.Work.BOTH));
  }

  private Map<String, String> taskFor(CatalogTask.Work work) {
    Map<String, String> task = new HashMap<>(settings);
    task.put(CatalogTask.WORK, work.name());
    return task;
  }

  @Override
  public void stop() {
    settings = Map.of();
  }

  @Override
  public ConfigDef config() {
    return CONFIG;
  }

  @Override
  public String version() {
    return release();
  }
}
