package io.shardwatch.connectors;

import io.shardwatch.connectors.catalog.CatalogConnector;
import io.shardwatch.connectors.catalog.ScopeSetting;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.event.Scope;
import io.shardwatch.streams.Topics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** One connector, in the shape that Connect's REST API takes. */
public record ConnectorConfig(String name, Map<String, String> config) {

  /** The official MongoDB source connector, set to send small, exact events to one topic. */
  private static ConnectorConfig changes(String uri, String topic, Scope scope) {
    Map<String, String> config = common("com.mongodb.kafka.connect.MongoSourceConnector", uri);
    config.put(
        "pipeline",
        ChangePipeline.of(scope).stream()
            .map(BsonDocument::toJson)
            .collect(Collectors.joining(", ", "[", "]")));
    config.put("output.format.value", "bson");
    config.put("change.stream.show.expanded.events", "true");
    // Keyed by token, a hot key value cannot make a hot partition.
    config.put("change.stream.document.key.as.key", "false");
    config.put("topic.namespace.map", new BsonDocument("*", new BsonString(topic)).toJson());
    config.put("heartbeat.interval.ms", "1000");
    config.put("heartbeat.topic.name", topic);
    // Without it, a change in the URI's hosts silently restarts the stream from now.
    config.put("offset.partition.name", topic);
    config.put("poll.await.time.ms", "500");
    config.put("errors.tolerance", "none");
    return new ConnectorConfig(topic, config);
  }

  /**
   * One official connector for each database, or with none given, one for the whole cluster. Each
   * is named after its topic.
   */
  public static List<ConnectorConfig> changes(
      String uri, Topics topics, Scope scope, List<String> databases) {
    if (databases.isEmpty()) {
      return List.of(changes(uri, topics.changes(), scope));
    }
    return databases.stream()
        .map(
            database ->
                changes(uri, topics.changesOf(database), scope).with(Map.of("database", database)))
        .toList();
  }

  public static ConnectorConfig catalog(String uri, String topic, Scope scope) {
    Map<String, String> config = common(CatalogConnector.class.getName(), uri);
    config.put(CatalogConnector.TOPIC, topic);
    config.put(CatalogConnector.SCOPE, ScopeSetting.write(scope));
    config.put("topic.creation.default.cleanup.policy", "compact");
    return new ConnectorConfig(topic, config);
  }

  /** Where the change stream starts while the connector has no offset of its own. */
  public ConnectorConfig startingAt(ClusterTime time) {
    String timestamp =
        "{\"$timestamp\": {\"t\": "
            + time.seconds()
            + ", \"i\": "
            + time.toTimestamp().getInc()
            + "}}";
    return with(
        Map.of(
            "startup.mode",
            "timestamp",
            "startup.mode.timestamp.start.at.operation.time",
            timestamp));
  }

  private ConnectorConfig with(Map<String, String> more) {
    Map<String, String> changed = new LinkedHashMap<>(config);
    changed.putAll(more);
    return new ConnectorConfig(name, changed);
  }

  private static Map<String, String> common(String connectorClass, String uri) {
    Map<String, String> config = new LinkedHashMap<>();
    config.put("connector.class", connectorClass);
    config.put("tasks.max", "1");
    config.put(CatalogConnector.URI, uri);
    config.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
    config.put("value.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
    config.put("topic.creation.default.partitions", "1");
    config.put("topic.creation.default.replication.factor", "-1");
    return config;
  }
}
