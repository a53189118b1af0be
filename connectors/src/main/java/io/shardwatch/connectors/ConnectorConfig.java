package io.shardwatch.connectors;

import io.shardwatch.connectors.catalog.CatalogConnector;
import io.shardwatch.connectors.catalog.ScopeSetting;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.event.Scope;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** One connector, in the shape that Connect's REST API takes. */
public record ConnectorConfig(String name, Map<String, String> config) {

  /**
   * The official MongoDB source connector, set to send small, exact events to the topic that it is
   * named after.
   */
  public static ConnectorConfig changes(String uri, Feed feed, Scope scope) {
    String topic = feed.topic();
    Map<String, String> config = common("com.mongodb.kafka.connect.MongoSourceConnector", uri);
    config.put(
        "pipeline",
        ChangePipeline.of(scope, feed).stream()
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
    // A backlog would otherwise come in bursts of 16 MB.
    config.put("batch.size", "5000");
    config.put("errors.tolerance", "none");
    if (feed.database() != null) {
      config.put("database", feed.database());
    }
    return new ConnectorConfig(topic, config);
  }

  public static ConnectorConfig catalog(String uri, String topic, Scope scope) {
    Map<String, String> config = common(CatalogConnector.class.getName(), uri);
    config.put("tasks.max", "2");
    config.put(CatalogConnector.TOPIC, topic);
    config.put(CatalogConnector.SAMPLES_TOPIC, Topics.samplesBeside(topic));
    config.put(CatalogConnector.LOAD_TOPIC, Topics.loadBeside(topic));
    config.put(CatalogConnector.SCOPE, ScopeSetting.write(scope));
    config.put("topic.creation.default.cleanup.policy", "compact");
    return new ConnectorConfig(topic, config);
  }

  public ConnectorConfig with(Map<String, String> settings) {
    Map<String, String> all = new LinkedHashMap<>(config);
    all.putAll(settings);
    return new ConnectorConfig(name, all);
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
