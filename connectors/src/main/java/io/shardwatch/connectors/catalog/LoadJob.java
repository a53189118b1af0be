package io.shardwatch.connectors.catalog;

import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.shardwatch.connectors.stored.LoadPoller;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.polls.LoadPoll;
import io.shardwatch.model.store.RecordFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Sends a poll of reads and operation time in each slice. The keys repeat daily, so that compaction
 * bounds the topic.
 */
final class LoadJob implements Job {
  private final MongoClient client;
  private final LoadPoller poller;
  private final String topic;

  LoadJob(MongoClientSettings mongo, Scope scope, String topic) {
    this.topic = topic;
    client = MongoClients.create(mongo);
    poller = new LoadPoller(client, scope);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    return poller.next().map(this::recordOf).stream().toList();
  }

  private SourceRecord recordOf(LoadPoll poll) {
    return new SourceRecord(
        Map.of("topic", topic),
        Map.of("slice", poll.slice()),
        topic,
        Schema.STRING_SCHEMA,
        poll.key(),
        Schema.BYTES_SCHEMA,
        RecordFormat.FIRST.write(poll));
  }

  @Override
  public void close() {
    client.close();
  }
}
