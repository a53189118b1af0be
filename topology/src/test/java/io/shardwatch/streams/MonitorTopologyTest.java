package io.shardwatch.streams;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.testing.Fixtures;
import io.shardwatch.store.StoredFormats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTopologyTest {
  private DrivenTopology driven;

  @BeforeEach
  void start(@TempDir Path stateDir) {
    driven = new DrivenTopology(Fixtures.twoChunks(), stateDir, 300);
  }

  @AfterEach
  void stop() {
    driven.close();
  }

  /** Task numbers, and the names of stores and topics, are how an upgrade finds its state. */
  @Test
  void itsShapeIsTheCheckedInOne() throws IOException {
    assertThat(driven.topology.describe().toString())
        .isEqualToIgnoringWhitespace(
            Files.readString(
                Path.of(System.getProperty("project.root"), "testdata/state/topology.txt")));
  }

  @Test
  void aPollReachesTheJudgeAndItsAbsenceHoldsNothingBack() {
    var poll =
        new LoadPoll(
            210,
            10_000,
            Map.of("db.c", Map.of("a", new Work(500, 0, 0, 0))),
            List.of(),
            List.of(),
            0);
    driven
        .driver
        .createInputTopic(
            DrivenTopology.TOPICS.load(), new ByteArraySerializer(), new ByteArraySerializer())
        .pipeInput(new byte[] {1}, RecordFormat.FIRST.write(poll));
    driven.send(Fixtures.insert(205, 1, 1), 205);
    driven.send(Fixtures.insert(225, 1, 1), 225);
    assertThat(driven.settled().load().byShard(Metric.READS)).containsEntry("a", 50.0);

    driven.send(Fixtures.insert(255, 1, 1), 255);
    Status later = driven.settled();
    assertThat(later.time()).isEqualTo(250);
    assertThat(later.load().byShard(Metric.READS)).isEmpty();
  }

  @Test
  void openCountsReachTheChangelogByEachCommit() {
    var changelog =
        driven.driver.createOutputTopic(
            DrivenTopology.TOPICS.applicationId() + "-fold-changelog",
            new StringDeserializer(),
            new ByteArrayDeserializer());
    for (int writes = 1; writes <= 3; writes++) {
      driven.send(Fixtures.insert(205, writes, 1), 205);
      assertThat(changelog.readKeyValuesToList())
          .filteredOn(change -> change.key.startsWith("cell/"))
          .map(
              change ->
                  StoredFormats.ofShelf("cell")
                      .read(change.value, JsonNode.class)
                      .at("/counts/cells/0")
                      .asInt())
          .containsExactly(writes);
    }
  }
}
