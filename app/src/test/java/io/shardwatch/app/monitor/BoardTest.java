package io.shardwatch.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Statuses;
import io.shardwatch.model.ClusterTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class BoardTest {
  private Instant now = Instant.ofEpochSecond(10_000);
  private final StatusBoard board = new StatusBoard(() -> now, status -> {});

  @Test
  void aRestoredStatusIsNotHealthyUntilTheFeedMoves() {
    assertThat(board.health().state()).isEqualTo("starting");
    assertThat(stateAfter(0, 9_990, 10_000)).isEqualTo("waiting_for_feed");
    assertThat(stateAfter(10, 10_000, 10_010)).isEqualTo("watching");
  }

  @Test
  void silenceIsNeverCalm() {
    stateAfter(0, 9_990, 10_000);
    assertThat(stateAfter(31, 10_020, 10_000)).isEqualTo("catalog_stale");
    assertThat(board.health().silentShards()).as("too old to name").isEmpty();
    assertThat(stateAfter(61, 10_020, 10_090)).isEqualTo("feed_stale");
    assertThat(board.health().silentShards()).containsExactly("shard1");
    assertThat(stateAfter(100, 10_030, 10_190)).isEqualTo("catching_up");
  }

  private String stateAfter(int seconds, long judgedUntil, long catalogUntil) {
    now = now.plusSeconds(seconds);
    board.judged(Statuses.at(judgedUntil), ClusterTime.of(catalogUntil, 0), List.of("shard1"));
    return board.health().state();
  }
}
