package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.event.DumpLines;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Debounce;
import io.shardwatch.model.rules.KeyLimits;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.ShardLimits;
import io.shardwatch.model.rules.Symptom;
import io.shardwatch.model.rules.forecast.ForecastLimits;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.simulation.Simulation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(ints = {3, 45, 100, 3000})
  void aDeclaredGapOfAnyLengthIsReportedOnceAndIsNoDropInLoad(int seconds) {
    var settings =
        new RuleSettings(
            new Debounce(120, 0, 0.8, 0),
            ShardLimits.DEFAULT,
            ForecastLimits.DEFAULT,
            KeyLimits.DEFAULT,
            List.of(),
            Map.of());
    var eager = new Replay(simulation.catalog(), Scope.ALL, settings);
    long from = START + 304;
    var gap = new FeedRecord.Gap(ClusterTime.of(from, 0), ClusterTime.of(from + seconds, 0));
    for (long second = START;
        second < from + seconds + 400;
        second = second + 1 == from ? from + seconds : second + 1) {
      if (second == from + seconds) {
        // As after a kill between the report and the new resume point.
        Collections.nCopies(2, gap.toEvent().toJson())
            .forEach(json -> eager.accept(DumpLines.parse(json).record()));
      }
      simulation.writesAt(second).forEach(eager::accept);
      eager.accept(new FeedRecord.Heartbeat(ClusterTime.endOf(second)));
    }
    assertThat(eager.finish().gaps()).isEqualTo(new Status.Gaps(1, from, from + seconds));
    assertThat(eager.alerts())
        .extracting(Alert::change)
        .containsExactly(Alert.Change.FIRED, Alert.Change.FIRED);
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
  void aJumpAfterWhichTheClusterIsIdleIsNoGap() {
    replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START, 0)));
    write(0, 300);
    LongStream.range(3600, 3660)
        .forEach(
            second -> replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START + second, 0))));
    Status status = replay.finish();

    assertThat(status.gaps().count()).isZero();
    assertThat(status.time()).isEqualTo(START + 3650);
    assertThat(status.firing()).isEmpty();
  }

  @Test
  void aHeartbeatBeforeTheWritesComeBackDoesNotHideAGap() {
    replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START, 0)));
    write(0, 300);
    replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START + 3595, 0)));
    write(3601, 3700);

    assertThat(replay.finish().gaps()).isEqualTo(new Status.Gaps(1, START + 300, START + 3590));
    assertThat(replay.alerts()).extracting(Alert::change).containsOnly(Alert.Change.FIRED);
  }

  @Test
  void whereGapsAreDeclaredNoneIsInferred() {
    var judge =
        new Judge(
            RuleSettings.DEFAULT,
            simulation.catalog(),
            Scope.ALL,
            Silence.IS_NO_WRITES,
            Shelves.onHeap(),
            alert -> {});
    var fold = new Fold("p", simulation.catalog(), Scope.ALL, Shelves.onHeap(), judge::accept);
    fold.accept(new FeedRecord.Heartbeat(ClusterTime.of(START, 0)), 0);
    LongStream.concat(LongStream.range(0, 100), LongStream.range(3600, 3700))
        .forEach(
            second -> simulation.writesAt(START + second).forEach(write -> fold.accept(write, 0)));
    judge.advanceFully(START + 3690);

    assertThat(judge.status().time()).isEqualTo(START + 3690);
    assertThat(judge.status().gaps().count()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "45, 1"})
  void whatAConnectorSkipsAfterItsDatabaseWasDroppedIsAGap(int skipped, int gaps) {
    write(0, 100);
    replay.accept(
        DumpLines.parse(
                "{operationType: 'invalidate', clusterTime: Timestamp(" + (START + 100) + ", 1)}")
            .record());
    write(100 + skipped, 200);

    assertThat(replay.finish().gaps())
        .isEqualTo(new Status.Gaps(gaps, gaps * (START + 100), gaps * (START + 100 + skipped)));
  }

  @Test
  void aValueThatGrowsTowardItsLimitStillDoesAfterAnHoursGap() {
    var growing =
        new Simulation(
            Played.scenario("{k: 1}", "4h", "{rate: 3, bytes: 1500, fields: {k: one-of 7}}"),
            START,
            1);
    var monitor = new Replay(growing.catalog(), Scope.ALL, RuleSettings.DEFAULT);
    LongStream.concat(LongStream.range(0, 7200), LongStream.range(10_800, 12_000))
        .forEach(second -> growing.writesAt(START + second).forEach(monitor::accept));

    assertThat(monitor.finish().firing())
        .filteredOn(alert -> alert.kind() == AlertKind.JUMBO_FORECAST)
        .singleElement()
        .satisfies(
            alert -> {
              assertThat(alert.since()).isLessThan(START + 7200);
              assertThat(((Symptom.GrowingValue) alert.finding().symptom()).bytesPerSecond())
                  .isCloseTo(4500, withinPercentage(10));
            });
  }

  @Test
  void silenceOnEveryShardIsAGapAlsoWithoutHeartbeats() {
    write(0, 300);
    write(900, 960);

    assertThat(replay.finish().gaps()).isEqualTo(new Status.Gaps(1, START + 300, START + 890));
    assertThat(replay.alerts())
        .isNotEmpty()
        .noneMatch(alert -> alert.change() == Alert.Change.RESOLVED);
  }

  @Test
  void heartbeatsWithoutWritesAfterASilenceShowAnIdleCluster() {
    write(0, 300);
    replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START + 3600, 0)));
    assertThat(replay.status().firing()).isNotEmpty();

    replay.accept(new FeedRecord.Heartbeat(ClusterTime.of(START + 3660, 0)));
    assertThat(replay.finish().firing()).isEmpty();
    assertThat(replay.alerts()).extracting(Alert::change).contains(Alert.Change.RESOLVED);
  }

  @Test
  void aDroppedCollectionIsGoneUntilItIsWrittenAgain() {
    write(0, 5);
    replay.accept(
        DumpLines.parse(
                "{operationType: 'drop', ns: {db: 'app', coll: 'c'}, clusterTime: Timestamp("
                    + (START + 5)
                    + ", 1)}")
            .record());
    assertThat(replay.finish().dropped()).containsExactly("app.c");
    write(6, 7);
    assertThat(replay.finish().dropped()).isEmpty();
  }

  private void write(long from, long to) {
    LongStream.range(START + from, START + to)
        .forEach(second -> simulation.writesAt(second).forEach(replay::accept));
  }
}
