package io.shardwatch.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicTails;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.state.RecordFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.bson.BsonDocument;

/** Small jobs on a test broker. */
public final class Kafkas {
  public static final ClusterTime FOR_EVER = ClusterTime.of(4_000_000_000L, 0);

  private Kafkas() {}

  public static void createTopic(KafkaAccess kafka, String name, int partitions) throws Exception {
    try (Admin admin = Admin.create(kafka.settings())) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    }
  }

  /** Publishes snapshots as the catalog connector would, and says that the last holds for ever. */
  public static void publishCatalog(
      KafkaAccess kafka, Topics topics, List<BsonDocument> snapshots) {
    var diff = new CatalogDiff();
    BsonDocument forEver =
        snapshots.get(snapshots.size() - 1).clone().append("at", FOR_EVER.toTimestamp());
    publish(
        kafka,
        topics,
        Stream.concat(snapshots.stream(), Stream.of(forEver))
            .flatMap(snapshot -> diff.next(Snapshot.parse(snapshot)).stream())
            .toList());
  }

  public static void publish(KafkaAccess kafka, Topics topics, List<CatalogEntry> entries) {
    try (var producer = kafka.writer()) {
      entries.forEach(
          entry ->
              producer.send(
                  new ProducerRecord<>(
                      topics.catalog(),
                      entry.key().getBytes(UTF_8),
                      RecordFormat.FIRST.write(entry))));
    }
  }

  public static List<ConsumerRecord<byte[], byte[]>> readAll(KafkaAccess kafka, Pattern topics) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (var tails = new TopicTails(kafka);
        var consumer = kafka.reader()) {
      Map<TopicPartition, Long> ends = tails.ends(tails.partitionsMatching(topics));
      consumer.assign(ends.keySet());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(Duration.ofMillis(200)).forEach(records::add);
      }
    }
    return records;
  }

  public static List<JsonNode> alerts(KafkaAccess kafka, Topics topics) {
    return readAll(kafka, Pattern.compile(Pattern.quote(topics.alerts()))).stream()
        .map(record -> Cli.parse(new String(record.value(), UTF_8)))
        .toList();
  }
}
