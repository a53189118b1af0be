package io.shardwatch.app.kafka;

import io.shardwatch.connectors.ConnectorConfig;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ResumeTokens;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;

/**
 * Fails a connector's task once its database has been dropped. The connector would go on from the
 * present and skip its backlog, while a restarted task goes on from the end of its topic.
 */
public final class StopAtStreamEnd implements Transformation<SourceRecord> {
  private boolean ended;

  public static ConnectorConfig addTo(ConnectorConfig connector) {
    return connector.with(
        Map.of("transforms", "end", "transforms.end.type", StopAtStreamEnd.class.getName()));
  }

  @Override
  public SourceRecord apply(SourceRecord record) {
    if (ended) {
      throw new ConnectException("its database was dropped, which ends a change stream");
    }
    if (!(record.value() instanceof byte[] event
        && FeedDecoder.decode(null, event) instanceof FeedRecord.Invalidated end)) {
      return record;
    }
    ended = true;
    // A heartbeat from just after the drop, or the next stream would end there too.
    String key = ResumeTokens.heartbeatKey(new ClusterTime(end.time().packed() + 1));
    return record.newRecord(
        record.topic(), null, Schema.STRING_SCHEMA, key, Schema.OPTIONAL_BYTES_SCHEMA, null, null);
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
