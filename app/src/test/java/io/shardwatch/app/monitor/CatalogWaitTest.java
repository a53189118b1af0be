package io.shardwatch.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.kafka.TopicTails;
import io.shardwatch.app.output.AlertText;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CatalogWaitTest {
  private final Topics topics = new Topics("shop");
  private final TopicPartition catalog = new TopicPartition(topics.catalog(), 0);
  private final MockConsumer<byte[], byte[]> broker = new MockConsumer<>("earliest");
  private final StringWriter notes = new StringWriter();
  private Instant now = Instant.EPOCH;

  @BeforeEach
  void writeOneRecord() {
    broker.updateBeginningOffsets(Map.of(catalog, 0L));
    broker.updateEndOffsets(Map.of(catalog, 1L));
  }

  @Test
  void aBrokerThatIsSlowToAnswerIsAskedAgain() throws InterruptedException {
    broker.setOffsetsException(new TimeoutException("no leader yet"));
    broker.schedulePollTask(() -> broker.addRecord(record(CatalogEntry.Progress.KEY)));

    await(() -> now = now.plusSeconds(10));

    assertThat(broker.position(catalog)).isEqualTo(1);
    assertThat(notes.toString())
        .contains("Waiting for Kafka", "no leader yet")
        .doesNotContain("connector");
  }

  @Test
  void anOldCatalogIsTakenAfterTwoMinutesHoweverSlowEachReadIs() throws InterruptedException {
    eachReadTakes(7);

    await(() -> now);

    assertThat(now.getEpochSecond()).isEqualTo(126);
    assertThat(notes.toString().lines())
        .as("a note after every second read")
        .hasSize(9)
        .allMatch(note -> note.contains("Waiting for the catalog connector"));
  }

  private void eachReadTakes(int seconds) {
    broker.schedulePollTask(
        () -> {
          now = now.plusSeconds(seconds);
          broker.addRecord(record("not the end of a poll"));
          eachReadTakes(seconds);
        });
  }

  private void await(InstantSource clock) throws InterruptedException {
    var terminal = new PrintWriter(notes, true);
    CatalogWait.untilCurrent(
        new TopicTails(broker),
        topics,
        clock,
        new Terminal(terminal, terminal, false, Terminal.Style.TEXT, new AlertText()));
  }

  private ConsumerRecord<byte[], byte[]> record(String key) {
    return new ConsumerRecord<>(
        catalog.topic(),
        catalog.partition(),
        0,
        System.currentTimeMillis(),
        TimestampType.CREATE_TIME,
        0,
        0,
        key.getBytes(UTF_8),
        new byte[0],
        new RecordHeaders(),
        Optional.empty());
  }
}
