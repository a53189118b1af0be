package io.shardwatch.model.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.event.FeedDecoder;
import io.shardwatch.model.event.FeedRecord;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Simulation;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GapTest {
  private static final long START = Played.START;
  private final Simulation simulation =
      new Simulation(Played.scenario("{_id: 1}", "2h", "{rate: 60}"), START, 1);
  private final Replay replay = new Replay(simulation.catalog(), Scope.ALL, RuleSettings.DEFAULT);

  @Test
  void aJumpWithoutHeartbeatsIsAGapAndResolvesNothing() {
    replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START, 0)));
    write(0, 300);
    write(3600, 4200);
    Status status = replay.finish();

    assertThat(status.gaps()).isEqualTo(new Status.Gaps(1, START + 300, START + 3590));
    assertThat(replay.alerts())
        .extracting(Alert::kind, Alert::change)
        .containsExactly(
            tuple(AlertKind.MONOTONIC_KEY, Alert.Change.FIRED),
            tuple(AlertKind.HOT_SHARD, Alert.Change.FIRED));
  }

  @Test
  void silenceWithHeartbeatsIsTheWritesStopping() {
    write(0, 300);
    LongStream.range(30, 360)
        .forEach(
            tick -> replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START + 10 * tick, 0))));
    Status status = replay.finish();

    assertThat(status.gaps().count()).isZero();
    assertThat(status.firing()).isEmpty();
  }

  @Test
  void aFeedsFirstHeartbeatMovesTimeOnHoweverFar() {
    write(0, 300);
    replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START + 3600, 0)));
    assertThat(replay.finish().firing()).isEmpty();
    assertThat(replay.alerts()).extracting(Alert::change).contains(Alert.Change.RESOLVED);
  }

  @Test
  void aDroppedCollectionIsGoneUntilItIsWrittenAgain() {
    write(0, 5);
    replay.accept(
        FeedDecoder.decodeLine(
            "{operationType: 'drop', ns: {db: 'app', coll: 'c'}, clusterTime: Timestamp("
                + (START + 5)
                + ", 1)}"));
    assertThat(replay.finish().dropped()).containsExactly("app.c");
    write(6, 7);
    assertThat(replay.finish().dropped()).isEmpty();
  }

  private void write(long from, long to) {
    LongStream.range(START + from, START + to)
        .forEach(second -> simulation.writesAt(second).forEach(replay::accept));
  }
}
