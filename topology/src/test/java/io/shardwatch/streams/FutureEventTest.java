package io.shardwatch.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.window.EventCounts;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.Snapshot;
import io.shardwatch.model.summary.fold.Skipped;
import io.shardwatch.model.testing.Fixtures;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FutureEventTest {
  private static final long NOW = 1_700_000_000;
  private static final long FAR = NOW + 3600;

  @TempDir Path stateDir;

  @ParameterizedTest(name = "{0}, after {1} writes")
  @CsvSource({"write, 0", "write, 20", "token, 20", "heartbeat, 20", "timestamp too, 20"})
  void aStrayIsRejectedAndMovesNoClock(String kind, int before) {
    try (var driven = new DrivenTopology(catalogAsOf(NOW), stateDir, NOW)) {
      LongStream.range(0, before).forEach(i -> driven.send(write(NOW - 60 + i), NOW));
      Map.<String, Runnable>of(
              "write", () -> driven.send(write(FAR), NOW),
              "timestamp too", () -> driven.send(write(FAR), FAR),
              "token", () -> driven.send(withTokenOf(FAR, write(NOW - 40)), NOW),
              "heartbeat",
                  () ->
                      driven.input.pipeInput(
                          "{\"_data\": \"%s\"}".formatted(write(FAR).token()).getBytes(UTF_8),
                          null,
                          Instant.ofEpochSecond(NOW)))
          .get(kind)
          .run();
      LongStream.range(before, 60).forEach(i -> driven.send(write(NOW - 60 + i), NOW));
      Status status = driven.settled();

      assertThat(status.events()).isEqualTo(new EventCounts(60, 0, 0, new Skipped(0, 1, 0)));
      assertThat(status.time()).isEqualTo(NOW - 10);
      assertThat(driven.rejections).singleElement().asString().contains("ahead of");
    }
  }

  @Test
  void aClusterWhoseClockIsAnHourFastLosesNothing() {
    try (var driven = new DrivenTopology(catalogAsOf(FAR), stateDir, NOW)) {
      driven.send(write(FAR), NOW);
      assertThat(driven.settled().events().counted()).isEqualTo(1);
    }
  }

  @Test
  void aWriteAfterALongPauseIsNoStray() {
    try (var driven = new DrivenTopology(catalogAsOf(FAR), stateDir, FAR)) {
      driven.send(write(NOW), NOW);
      driven.send(write(FAR), FAR);
      assertThat(driven.settled().events().counted()).isEqualTo(2);
    }
  }

  private static Catalog catalogAsOf(long second) {
    var catalog = new Catalog();
    new CatalogDiff()
        .next(Snapshot.parse(Fixtures.snapshot(second + 1, Fixtures.chunk(null, null, "a", 100))))
        .forEach(catalog::apply);
    return catalog;
  }

  private static FeedRecord.Write write(long second) {
    return Fixtures.insert(second, 1, 1);
  }

  private static FeedRecord.Write withTokenOf(long second, FeedRecord.Write write) {
    return new FeedRecord.Write(
        write.operation(),
        write.time(),
        write.namespace(),
        write.collection(),
        write.documentKey(),
        ResumeTokens.at(ClusterTime.of(second, 1)),
        write.bytes());
  }
}
