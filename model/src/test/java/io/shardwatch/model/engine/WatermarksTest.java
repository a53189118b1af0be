package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Skipped;
import io.shardwatch.model.summary.fold.Summary;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WatermarksTest {
  private final Watermarks watermarks =
      new Watermarks(Shelves.onHeap(), partition -> partition.equals("other") ? "second" : "first");

  @Test
  void theSlowestPartitionDecides() {
    mark("busy", 500, 0);
    mark("quiet", 300, 0);
    assertThat(completeAt(0, 99)).isEqualTo(300);
  }

  @Test
  void aPartitionWithABacklogIsNeverIdle() {
    mark("busy", 500, 0);
    mark("quiet", 300, 40);
    completeAt(0, 99);
    assertThat(completeAt(3_600_000, 99)).isEqualTo(300);
  }

  @Test
  void aPartitionThatWasReadToItsEndHoldsNobodyBack() {
    mark("busy", 500, 0);
    assertThat(completeAt(0, 0)).isZero();
    assertThat(completeAt(Watermarks.SETTLE_MILLIS, 0)).isEqualTo(500);
  }

  @Test
  void havingBeenIdleDoesNotVouchForLaterTime() {
    mark("busy", 500, 0);
    completeAt(0, 0);
    completeAt(5000, 0);

    mark("busy", 9000, 0);
    assertThat(completeAt(6000, 0)).isEqualTo(500);
    assertThat(completeAt(8000, 70)).as("a backlog has reached it too").isEqualTo(500);
    mark("quiet", 8000, 70);
    assertThat(completeAt(9000, 70)).isEqualTo(9000);
  }

  @Test
  void aSlowConnectorIsWaitedForEvenWithoutLag() {
    mark("busy", 500, 0);
    mark("other", 300, 7);
    LongStream.of(0, 5000, 10_000)
        .forEach(
            millis ->
                assertThat(
                        watermarks.completeUntil(
                            new Watermarks.EndOffsets(millis, Map.of("busy", 9L, "other", 7L)),
                            millis))
                    .isEqualTo(300));
  }

  private void mark(String partition, long frontier, long drainedOffset) {
    watermarks.accept(new Summary.Mark(partition, frontier, drainedOffset, Skipped.NONE));
  }

  private long completeAt(long millis, long quietEnd) {
    return watermarks.completeUntil(
        new Watermarks.EndOffsets(millis, Map.of("busy", 1000L, "quiet", quietEnd)), millis);
  }
}
