package io.shardwatch.app.kafka;

import com.mongodb.kafka.connect.source.MongoSourceConfig;
import com.mongodb.kafka.connect.source.topic.mapping.TopicMapper;
import io.shardwatch.connectors.ConnectorConfig;
import java.util.Map;
import org.bson.BsonDocument;

/**
 * Sends all of a connector's events to the topic of its heartbeats. The connector's own mapper
 * would too, but spends over a quarter of the task's time on finding each event's namespace first.
 */
public final class OneTopic implements TopicMapper {
  private String topic = "";

  public static ConnectorConfig addTo(ConnectorConfig connector) {
    return connector.with(Map.of(MongoSourceConfig.TOPIC_MAPPER_CONFIG, OneTopic.class.getName()));
  }

  @Override
  public void configure(MongoSourceConfig config) {
    topic = config.getString(MongoSourceConfig.HEARTBEAT_TOPIC_NAME_CONFIG);
  }

  @Override
  public String getTopic(BsonDocument event) {
    return topic;
  }
}
