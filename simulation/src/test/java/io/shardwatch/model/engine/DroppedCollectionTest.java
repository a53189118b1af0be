package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.evidence.Traffic;
import io.shardwatch.model.mongo.event.DumpLines;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.simulation.Simulation;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DroppedCollectionTest {
  private static final long START = Played.START;

  private final Simulation old = simulate("one-of old");
  private final Simulation next = simulate("between 0 99999");
  private final Reviews reviews = new Reviews(Shelves.onHeap());
  private final Replay replay =
      new Replay(old.catalog(), Scope.ALL, RuleSettings.DEFAULT, reviews::accept);
  private final FeedRecord drop =
      new FeedRecord.Drop(ClusterTime.endOf(START + 34), List.of("app.c"));

  @Test
  void aReviewKeepsNothingOfAnEarlierCollectionAndSurvivesAReplayedDrop() {
    write(old, 0, 35);
    replay.accept(drop);
    write(next, 40, 100);
    replay.accept(drop);
    replay.finish();
    List<Traffic.Era> eras = reviews.trafficOf("app.c").eras();
    assertThat(eras).extracting(Traffic.Era::from).startsWith(START + 40).hasSize(6);
  }

  @Test
  void aRenameEndsBothTheCollectionAndTheOneThatItReplaces() {
    write(old, 0, 35);
    replay.accept(
        DumpLines.parse(
                "{operationType: 'rename', ns: {db: 'app', coll: 'tmp'}, to: {db: 'app', coll: 'c'}, clusterTime: Timestamp(%d, 1)}"
                    .formatted(START + 35))
            .record());
    assertThat(replay.finish().dropped()).containsExactlyInAnyOrder("app.tmp", "app.c");
    assertThat(reviews.trafficOf("app.c").eras()).isEmpty();
  }

  @Test
  void afterItsHistoryNoShelfHoldsItsName() {
    Map<String, Shelf<?>> opened = new HashMap<>();
    Shelves heap = Shelves.onHeap();
    Shelves shelves =
        new Shelves() {
          @Override
          public <V> Shelf<V> open(String name, Class<V> type) {
            opened.put(name, heap.open(name, type));
            return heap.open(name, type);
          }
        };
    var judge = new Judge(RuleSettings.DEFAULT, old.catalog(), Scope.ALL, shelves, alert -> {});
    var archive = new Reviews(shelves);
    Consumer<Summary> toJudge = judge::accept;
    var fold = new Fold("p", old.catalog(), Scope.ALL, shelves, toJudge.andThen(archive::accept));
    Supplier<Stream<String>> holding =
        () ->
            opened.keySet().stream()
                .filter(name -> opened.get(name).keys("").toString().contains("app.c"));
    LongStream.range(START, START + 35)
        .forEach(second -> old.writesAt(second).forEach(write -> fold.accept(write, 0)));
    fold.accept(drop, 0);
    fold.save();
    judge.advanceFully(START + 30);
    assertThat(holding.get())
        .contains("token", "cell", "total", "growth", "era-drop", "sketch", "profile");

    long later = START + Duration.ofDays(8).toSeconds();
    for (long second : List.of(START + 60, later, later + 3600)) {
      fold.accept(new FeedRecord.Heartbeat(ClusterTime.of(second, 0)), 0);
    }
    fold.save();
    judge.advanceFully(later + 60);
    judge.forgetDroppedBefore(ClusterTime.of(START + 60, 0)).forEach(archive::forget);
    assertThat(holding.get()).isEmpty();
  }

  private void write(Simulation simulation, long from, long to) {
    LongStream.range(START + from, START + to)
        .forEach(second -> simulation.writesAt(second).forEach(replay::accept));
  }

  private static Simulation simulate(String values) {
    return new Simulation(
        Played.scenario("{k: 1}", "5m", "{rate: 20, fields: {k: " + values + "}}"), START, 1);
  }
}
