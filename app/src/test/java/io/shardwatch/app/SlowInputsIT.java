package io.shardwatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.testing.Kafkas;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.simulation.ChangeEvents;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code run}, where one of its inputs is held up. */
@Tag("full")
class SlowInputsIT {
  private static final long START = 1_700_000_000;
  private static EmbeddedBroker broker;
  private static KafkaAccess kafka;

  @TempDir Path directory;

  private final Simulation simulation =
      new Simulation(
          Scenario.parse(
              """
              {shards: 2, duration: 10m, collections: [
                {name: a.c, key: '{_id: "hashed"}', writes: [{rate: 10}]},
                {name: b.c, key: '{_id: "hashed"}', writes: [{rate: 10}]}]}
              """),
          START,
          1);

  @BeforeAll
  static void startKafka(@TempDir Path logs) throws Exception {
    broker = new EmbeddedBroker(logs);
    kafka = broker.access();
  }

  @AfterAll
  static void stopKafka() {
    broker.close();
  }

  @Test
  void aConnectorThatLagsIsWaitedFor() throws Exception {
    var topics = new Topics("lag");
    TopicSetup.ensure(kafka, topics, List.of("own.a.c", "own.b.c"));
    Kafkas.publishCatalog(kafka, topics, simulation.snapshots());
    List<ProducerRecord<byte[], byte[]>> early = writes("own.", 0, 105);
    List<ProducerRecord<byte[], byte[]>> later = writes("own.", 105, 305);
    send(early);
    send(later.stream().filter(record -> record.topic().equals("own.a.c")).toList());

    try (var run = run(topics, "--topics=own.a.*", "--topics=own.b.*")) {
      run.eventually(90, () -> assertThat(timeOf(run)).isEqualTo(START + 100));
      // Longer than a quiet partition of one connector takes to borrow the others' time.
      Thread.sleep(5000);
      assertThat(timeOf(run)).isEqualTo(START + 100);
      send(later.stream().filter(record -> record.topic().equals("own.b.c")).toList());
      run.eventually(60, () -> assertThat(timeOf(run)).isEqualTo(START + 300));
      assertThat(run.json("/api/status").at("/events/late").asInt(-1)).isZero();
    }
  }

  @Test
  void anOpenTransactionOnTheCatalogHoldsUpNoRouting() throws Exception {
    var topics = new Topics("open");
    TopicSetup.ensure(kafka, topics, List.of("open.a.c", "open.b.c"));
    BsonDocument empty =
        BsonDocument.parse("{shards: [], databases: [], collections: [], chunks: []}")
            .append("at", ClusterTime.of(1, 0).toTimestamp());
    Kafkas.publish(kafka, topics, new CatalogDiff().next(Snapshot.parse(empty)));

    try (var judge =
            kafka
                .with(Map.of("transactional.id", "judge", "transaction.timeout.ms", "600000"))
                .writer();
        var run = run(topics, "--topics=open.*")) {
      run.eventually(90, () -> run.json("/api/status"));
      judge.initTransactions();
      judge.beginTransaction();
      judge.send(new ProducerRecord<>(topics.catalog(), "expired".getBytes(UTF_8), null)).get();
      Kafkas.publishCatalog(kafka, topics, simulation.snapshots());
      List<ProducerRecord<byte[], byte[]>> writes = writes("open.", 0, 20);
      send(writes);

      run.eventually(
          90,
          () -> {
            JsonNode events = run.json("/api/status").path("events");
            assertThat(events.path("counted").asInt())
                .as(events.toString())
                .isEqualTo(writes.size());
          });
    }
  }

  @Test
  void aTopicOfDebeziumIsRefusedByName() throws Exception {
    Kafkas.createTopic(kafka, "dbz", 1);
    send(
        List.of(
            new ProducerRecord<>(
                "dbz", "{\"op\": \"c\", \"source\": {}, \"ts_ms\": 1}".getBytes(UTF_8))));

    try (var run = run(new Topics("foreign"), "--topics=dbz")) {
      assertThat(run.result().refusal(2)).contains("in dbz, the events are Debezium's");
    }
  }

  private Launched run(Topics topics, String... options) throws IOException {
    return new Launched(
        directory,
        "run",
        Stream.concat(
                Stream.of(
                    "--kafka=" + kafka.servers(), "--cluster=" + topics.cluster(), "--port=0"),
                Stream.of(options))
            .toArray());
  }

  /** Each to the topic that is named after its collection. */
  private List<ProducerRecord<byte[], byte[]>> writes(String prefix, long from, long until) {
    return LongStream.range(START + from, START + until)
        .boxed()
        .flatMap(second -> simulation.writesAt(second).stream())
        .map(
            write ->
                new ProducerRecord<byte[], byte[]>(
                    prefix + write.namespace(), BsonBytes.of(ChangeEvents.of(write))))
        .toList();
  }

  private static void send(List<ProducerRecord<byte[], byte[]>> records) {
    try (var producer = kafka.writer()) {
      records.forEach(producer::send);
    }
  }

  private static long timeOf(Launched run) throws Exception {
    String time = run.json("/api/status").path("at").asText();
    return time.startsWith("2") ? Instant.parse(time).getEpochSecond() : 0;
  }
}
