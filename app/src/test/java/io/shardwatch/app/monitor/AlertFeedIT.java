package io.shardwatch.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.kafka.EmbeddedBroker;
import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Kafkas;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BesideTheCluster
class AlertFeedIT {
  private static final String ALERT =
      "{\"id\": \"c/hot_shard/%s\", \"since\": \"2026-01-01T00:00:00Z\", \"at\":"
          + " \"2026-01-01T00:00:00Z\"}";

  @Test
  void theFirstHistoryIsWholeAndSkipsOnlyWhatIsNoAlert(@TempDir Path directory) throws Exception {
    try (var broker = new EmbeddedBroker(directory)) {
      Kafkas.createTopic(broker.access(), "alerts", 1);
      try (var producer = broker.access().writer()) {
        Stream.of(
                ALERT.formatted("a"),
                "not JSON",
                null,
                "",
                "null",
                "[]",
                "{}",
                ALERT.formatted("b"))
            .map(text -> text == null ? null : text.getBytes(UTF_8))
            .forEach(value -> producer.send(new ProducerRecord<>("alerts", value)));
      }
      try (var feed = new AlertFeed(broker.access(), "alerts", alert -> {})) {
        Optional<List<ObjectNode>> first =
            await()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .until(feed::history, Optional::isPresent);

        assertThat(first.orElseThrow())
            .map(alert -> alert.path("id").asText())
            .containsExactly("c/hot_shard/a", "c/hot_shard/b");
      }
    }
  }
}
