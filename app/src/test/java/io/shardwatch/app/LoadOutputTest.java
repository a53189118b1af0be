package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.app.http.Metrics;
import io.shardwatch.app.output.AlertText;
import io.shardwatch.app.output.StatusJson;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.testing.FixedView;
import io.shardwatch.app.testing.Statuses;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LoadOutputTest {
  private static final String WRITES =
      "{shards: 2, duration: 70s, collections: [{name: a.b, key: '{_id: \"hashed\"}', writes:"
          + " [{rate: 140, bytes: 100}]}]}";

  /** It says nothing of shard1. */
  private static final LoadPoll POLL =
      new LoadPoll(
          5990,
          10_000,
          Map.of("a.ts", Map.of("shard0", new Work(9000, 4_000_000, 50, 1_000_000))),
          List.of("a.ts"),
          List.of("shard1"),
          7);

  @Test
  void whatIsKnownIsShownEverywhere() {
    Status status = Statuses.of(WRITES, 6000, POLL);
    double bytes = 100 * status.shards().get(0).rate();

    Map<String, Double> series = seriesOf(status);
    assertThat(series)
        .containsEntry("load_poller_up", 1.0)
        .containsEntry("load_unmeasured_collections", 7.0)
        .containsEntry("shard_read_rate shard0", 900.0)
        .containsEntry("shard_operation_rate shard0", 905.0)
        .containsEntry("collection_busy_time_rate a.ts shard0", 0.5)
        .containsEntry("collection_time_series_write_rate a.ts shard0", 5.0)
        .containsEntry(
            "written_bytes_total a.b shard0", 100.0 * status.writes().get("a.b").on("shard0"))
        .doesNotContainKeys("shard_read_rate shard1", "collection_read_rate a.ts shard1");
    assertThat(series.get("shard_write_bytes_rate shard0")).isCloseTo(bytes, within(0.01));
    JsonNode json = StatusJson.of(status, "c", false);
    assertThat(json.at("/shards/shard0/readsPerSecond").asDouble()).isEqualTo(900);
    assertThat(json.at("/shards/shard1/readsPerSecond").isNull()).isTrue();
    assertThat(json.at("/load/collections/a.ts/shard0/writeOperationsPerSecond").asDouble())
        .isEqualTo(5);
    assertThat(json.at("/load/collections/a.b/shard0/writeBytesPerSecond").asDouble())
        .isCloseTo(bytes, within(0.01));
    assertThat(lineOf(status))
        .contains("most reads shard0 900/s (1 shard unknown), most busy time shard0 0.50 s/s");
  }

  @Test
  void aDeadPollerLeavesHolesAndTheWrites() {
    Status status = Statuses.of(WRITES, 6000, POLL.inSlice(5960));

    assertThat(seriesOf(status))
        .containsEntry("load_poller_up", 0.0)
        .containsKeys("shard_write_rate shard0", "shard_write_bytes_rate shard0");
    assertThat(seriesOf(status).keySet())
        .noneMatch(name -> name.matches(".*(read|busy_time|operation)_rate.*"));
    assertThat(lineOf(status)).contains("KB/s, reads unknown, busy time unknown");
  }

  /** By the name and the values of the labels. */
  private static Map<String, Double> seriesOf(Status status) {
    try (var metrics = new Metrics(new FixedView().show(status), false)) {
      return metrics
          .scrape()
          .lines()
          .filter(line -> line.startsWith("shardwatch_"))
          .collect(
              Collectors.toMap(
                  line ->
                      line.replaceAll("shardwatch_|\\{cluster=\"test\"|}.*", "")
                          .replaceAll(",\\w+=\"([^\"]*)\"", " $1"),
                  line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }
  }

  private static String lineOf(Status status) {
    var text = new StringWriter();
    var writer = new PrintWriter(text);
    new Terminal(writer, writer, false, Terminal.Style.TERMINAL, new AlertText())
        .status(new FixedView().show(status).health());
    return text.toString();
  }
}
