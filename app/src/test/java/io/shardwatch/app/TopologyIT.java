package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.ReplayedShop;
import io.shardwatch.model.Topics;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The topology on a real broker, against {@code replay} of the same events. */
@BesideTheCluster
class TopologyIT {
  @TempDir Path directory;

  @Test
  void aBacklogOnFourPartitionsGivesTheAlertsOfReplay() throws Exception {
    assertAlertsAsInReplay(4);
  }

  @Test
  @Tag("full")
  void soDoesOneOnASinglePartition() throws Exception {
    assertAlertsAsInReplay(1);
  }

  private void assertAlertsAsInReplay(int partitions) throws Exception {
    ReplayedShop shop = ReplayedShop.get(directory);
    try (var broker = new EmbeddedBroker(directory.resolve("kafka"))) {
      KafkaAccess kafka = broker.access();
      Topics topics = shop.prepare(kafka, "default", partitions);
      try (var producer = kafka.writer()) {
        // One partition after another: the worst order for a judge that must wait for them all.
        shop.writes().stream()
            .map(write -> ReplayedShop.recordOf(write, topics, partitions))
            .sorted(Comparator.comparing(ProducerRecord::partition))
            .forEachOrdered(producer::send);
      }
      try (var run = new Launched(directory, "run", "--kafka", kafka.servers(), "--port=0")) {
        run.eventually(
            120,
            () ->
                assertThat(run.json("/api/status").path("writes"))
                    .isEqualTo(shop.replayed().path("writes")));
        run.eventually(
            60,
            () ->
                assertThat(described(ReplayedShop.alertsIn(kafka, topics)))
                    .isEqualTo(described(shop.alerts())));
        assertThat(run.out())
            .as("not a terminal, so no key values")
            .contains("<key value> takes")
            .doesNotContain("60000");
      }
    }
  }

  private static List<String> described(List<JsonNode> alerts) {
    return alerts.stream()
        .map(
            alert ->
                Stream.of("kind", "state", "at", "expectedAt", "shard", "namespace", "cause")
                    .map(field -> alert.path(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }
}
