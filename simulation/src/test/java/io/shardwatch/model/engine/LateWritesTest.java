package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import java.util.ArrayDeque;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** Two connectors fill one topic. That of {@code app.slow} falls behind after 5 minutes. */
class LateWritesTest {
  private static final long START = Played.START;

  private Replay replay;

  @Test
  void alertsOnWritesThatComeLateDoNotResolve() {
    Status status = play(100, second -> halfSpeedAfter(300, second));

    assertThat(status.state()).isEqualTo(Status.State.WRITES_LATE);
    assertThat(status.firing())
        .extracting(Alert::kind)
        .containsExactlyInAnyOrder(AlertKind.HOT_SHARD, AlertKind.MONOTONIC_KEY);
    assertThat(replay.alerts()).extracting(Alert::change).doesNotContain(Alert.Change.RESOLVED);
  }

  @Test
  void aSmallCollectionThatComesLateKeepsItsOwnAlert() {
    Status status = play(8, second -> halfSpeedAfter(300, second));

    assertThat(status.state()).isNotEqualTo(Status.State.WRITES_LATE);
    assertThat(status.firing()).extracting(Alert::kind).containsExactly(AlertKind.MONOTONIC_KEY);
  }

  @Test
  void theStateEndsOnceTheConnectorHasCaughtUp() {
    Status status = play(100, second -> second < 1200 ? halfSpeedAfter(300, second) : second);

    assertThat(status.events().late()).isPositive();
    assertThat(status.state()).isEqualTo(Status.State.WATCHING);
  }

  private static long halfSpeedAfter(long start, long second) {
    return Math.min(second, (start + second) / 2);
  }

  /**
   * @param reached how far the slow connector has come at each second
   */
  private Status play(int slowRate, LongUnaryOperator reached) {
    var simulation =
        new Simulation(
            Scenario.parse(
                """
                {shards: 4, duration: 30m, collections: [
                  {name: app.even, key: '{_id: "hashed"}', writes: [{rate: 100}]},
                  {name: app.slow, key: '{_id: 1}', writes: [{rate: %d}]}]}
                """
                    .formatted(slowRate)),
            START,
            1);
    replay = new Replay(simulation.catalog(), Scope.ALL, RuleSettings.DEFAULT);
    var waiting = new ArrayDeque<FeedRecord.Write>();
    for (long second = 0; second < 1500; second++) {
      for (FeedRecord.Write write : simulation.writesAt(START + second)) {
        if (write.namespace().equals("app.slow")) {
          waiting.add(write);
        } else {
          replay.accept(write);
        }
      }
      while (!waiting.isEmpty()
          && waiting.peek().time().seconds() <= START + reached.applyAsLong(second)) {
        replay.accept(waiting.remove());
      }
      replay.accept(new FeedRecord.Heartbeat(ClusterTime.endOf(START + second)));
    }
    return replay.finish();
  }
}
