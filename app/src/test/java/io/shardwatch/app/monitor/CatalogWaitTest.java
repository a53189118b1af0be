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
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class CatalogWaitTest {
  @Test
  @Timeout(60)
  void aBrokerThatIsSlowToAnswerIsAskedAgain() throws InterruptedException {
    var topics = new Topics("shop");
    var catalog = new TopicPartition(topics.catalog(), 0);
    var broker = new MockConsumer<byte[], byte[]>("earliest");
    broker.updateBeginningOffsets(Map.of(catalog, 0L));
    broker.updateEndOffsets(Map.of(catalog, 1L));
    broker.setOffsetsException(new TimeoutException("no leader yet"));
    broker.schedulePollTask(() -> broker.addRecord(pollEndingNow(catalog)));
    var notes = new StringWriter();
    var terminal = new PrintWriter(notes, true);

    CatalogWait.untilCurrent(
        new TopicTails(broker),
        topics,
        new Terminal(terminal, terminal, false, Terminal.Style.TEXT, new AlertText()));

    assertThat(broker.position(catalog)).isEqualTo(1);
    assertThat(notes.toString())
        .contains("Waiting for Kafka", "no leader yet")
        .doesNotContain("connector");
  }

  private static ConsumerRecord<byte[], byte[]> pollEndingNow(TopicPartition catalog) {
    return new ConsumerRecord<>(
        catalog.topic(),
        catalog.partition(),
        0,
        System.currentTimeMillis(),
        TimestampType.CREATE_TIME,
        0,
        0,
        CatalogEntry.Progress.KEY.getBytes(UTF_8),
        new byte[0],
        new RecordHeaders(),
        Optional.empty());
  }
}
