package io.shardwatch.connectors.catalog;

import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.shardwatch.connectors.stored.ActivityReader;
import io.shardwatch.connectors.stored.LoadPoller;
import io.shardwatch.connectors.stored.RouterReader;
import io.shardwatch.connectors.stored.SampleChange;
import io.shardwatch.connectors.stored.SurveyThread;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.state.RecordFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * Sends the collections' details and activity, the samples of their documents, and a poll of their
 * load in each slice. The polls' keys repeat daily, so that compaction bounds their topic.
 */
final class SurveyJob implements Job {
  /** Lists the sampled collections, so that a later run can withdraw those that have gone. */
  private static final String OFFSET = "sampled";

  /** No namespace can hold this character. */
  private static final String SEPARATOR = "\0";

  private static final long IDLE_MILLIS = 500;

  /** The topics of samples and load are blank where those are not wanted. */
  record Targets(String catalog, String samples, String load) {}

  private final Targets topics;
  private final MongoClient client;
  private final SurveyThread survey;
  private final ActivityReader activity;
  private final RouterReader routers;
  private final @Nullable LoadPoller poller;
  private final Set<String> sampled = new TreeSet<>();

  SurveyJob(MongoClientSettings mongo, Scope scope, Targets topics, OffsetStorageReader offsets) {
    this.topics = topics;
    Map<String, Object> offset = offsets.offset(samplesPartition());
    if (offset != null && offset.get(OFFSET) instanceof String names && !names.isEmpty()) {
      sampled.addAll(List.of(names.split(SEPARATOR)));
    }
    client = MongoClients.create(mongo);
    survey = new SurveyThread(client, scope, topics.samples.isBlank() ? null : sampled);
    activity = new ActivityReader(client, scope);
    routers = new RouterReader(client, mongo);
    poller = topics.load.isBlank() ? null : survey.loadPoller(client, scope);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    List<SourceRecord> records = new ArrayList<>();
    if (poller == null) {
      Thread.sleep(IDLE_MILLIS);
    } else {
      poller
          .next()
          .map(activity::withClients)
          .map(routers::addTo)
          .ifPresent(poll -> records.add(recordOf(topics.load, poll.key(), poll)));
    }
    Stream.concat(survey.takeEntries().stream(), activity.take().stream())
        .forEach(entry -> records.add(recordOf(topics.catalog, entry.key(), entry)));
    survey.takeSamples().forEach(change -> records.add(recordOf(change)));
    return records;
  }

  private static SourceRecord recordOf(String topic, String key, Object value) {
    return new SourceRecord(
        Map.of("survey", topic),
        Map.of(),
        topic,
        Schema.STRING_SCHEMA,
        key,
        Schema.BYTES_SCHEMA,
        RecordFormat.FIRST.write(value));
  }

  private SourceRecord recordOf(SampleChange change) {
    if (change.value() == null) {
      sampled.remove(change.namespace());
    } else {
      sampled.add(change.namespace());
    }
    return new SourceRecord(
        samplesPartition(),
        Map.of(OFFSET, String.join(SEPARATOR, sampled)),
        topics.samples,
        Schema.STRING_SCHEMA,
        change.namespace(),
        Schema.OPTIONAL_BYTES_SCHEMA,
        change.value());
  }

  private Map<String, String> samplesPartition() {
    return Map.of("topic", topics.samples);
  }

  @Override
  public void close() {
    survey.close();
    activity.close();
    routers.close();
    client.close();
  }
}
