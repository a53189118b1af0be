package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.EmbeddedConnect;
import io.shardwatch.app.kafka.TopicSetup;
import io.shardwatch.app.testing.Program;
import io.shardwatch.model.Topics;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerIT {
  private static final long MIB = 1 << 20;

  @TempDir Path directory;

  @Test
  void itTakesTheLargestEventAndKeepsAGibibyteOfATopic() throws Exception {
    // Only the delays are shortened.
    Map<String, String> sooner =
        Map.of(
            "log.retention.check.interval.ms", "500",
            "log.initial.task.delay.ms", "0",
            "log.segment.delete.delay.ms", "0");
    var topics = new Topics("default");
    var event = new byte[(int) (16 * MIB)];
    new Random(1).nextBytes(event);
    try (var broker = new EmbeddedBroker(directory, sooner)) {
      TopicSetup.ensure(broker.access(), topics, List.of(topics.changes()));
      try (var producer = broker.access().with(EmbeddedConnect.PRODUCER).writer()) {
        for (int i = 0; i < 80; i++) {
          producer.send(new ProducerRecord<>(topics.changes(), event)).get();
        }
      }
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(
                          PathUtils.sizeOfDirectory(directory.resolve(topics.changes() + "-0"))
                              / MIB)
                      .as("1 GiB, one segment and the indexes")
                      .isBetween(1024L, 1024L + 64 + 32));
    }
  }

  @Test
  void aTransactionThatACrashLeftOpenEndsWithoutACallToTheOldAddress() throws Exception {
    var topics = new Topics("default");
    var partition = new TopicPartition(topics.changes(), 0);
    Path crashed = Files.createDirectory(directory.resolve("crashed"));
    int oldPort;
    try (var broker = new EmbeddedBroker(directory.resolve("running"))) {
      oldPort = URI.create("tcp://" + broker.access().servers()).getPort();
      TopicSetup.ensure(broker.access(), topics, List.of(topics.changes()));
      try (var producer =
          broker
              .access()
              .with(Map.of("transactional.id", "cut-short", "transaction.timeout.ms", "2000"))
              .writer()) {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topics.changes(), new byte[1])).get();
        Program.run(Program.command("cp", "-a", directory.resolve("running") + "/.", crashed));
      }
    }

    Map<String, String> sooner =
        Map.of("transaction.abort.timed.out.transaction.cleanup.interval.ms", "100");
    try (var oldAddress = new ServerSocket(oldPort, 1, InetAddress.getLoopbackAddress());
        var broker = new EmbeddedBroker(crashed, sooner);
        var reader = broker.access().reader()) {
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(reader.endOffsets(List.of(partition)))
                      .as("past the record and its marker")
                      .containsEntry(partition, 2L));
      oldAddress.setSoTimeout(1);
      assertThatThrownBy(oldAddress::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }
}
