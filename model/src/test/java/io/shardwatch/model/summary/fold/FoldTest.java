package io.shardwatch.model.summary.fold;

import static io.shardwatch.model.testing.Fixtures.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.sketch.FrequentValues;
import io.shardwatch.model.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class FoldTest {
  private final Catalog catalog = Fixtures.twoChunks();
  private final Shelves shelves = Shelves.onHeap();
  private final List<Summary> sent = new ArrayList<>();
  private Fold fold = start();
  private long offset;

  @Test
  void aReplayedEventIsADuplicateButOneWithTheSameTimeIsNot() {
    FeedRecord.Write first = insert(200, 1, 1);
    accept(
        first,
        new FeedRecord.Write(
            first.operation(),
            first.time(),
            "db.c",
            first.collection(),
            first.documentKey(),
            first.token() + "01",
            0),
        first);
    fold.drain();
    assertThat(counts().routed()).isEqualTo(2);
    assertThat(skipped().duplicates()).isEqualTo(1);
  }

  @Test
  void eventsWithoutATokenAreNeverDuplicates() {
    accept(Fixtures.byId("db.x", null, 200), Fixtures.byId("db.x", null, 200));
    fold.drain();
    assertThat(counts().on("c")).isEqualTo(2);
  }

  @Test
  void anotherConnectorsOlderTokensAreNotReplays() {
    FeedRecord.Write older = insert(150, 1, 1);
    accept(
        insert(200, 1, 1),
        new FeedRecord.Write(
            Operation.DELETE,
            older.time(),
            "db.other",
            null,
            BsonDocument.parse("{_id: 1}"),
            older.token(),
            0));
    fold.drain();
    assertThat(counts().routed()).isEqualTo(2);
  }

  @Test
  void aHeartbeatClosesTheSlicesBeforeIt() {
    accept(insert(205, 1, 1));
    assertThat(counts().routed()).isZero();
    accept(new FeedRecord.Heartbeat(ClusterTime.of(213, 1)));
    assertThat(counts().on("b")).isEqualTo(1);
    assertThat(sent).last().isEqualTo(new Summary.Mark("p", 210, 0, Skipped.NONE));
  }

  @Test
  void countsStayExactThroughRestartsReplaysAndDrains() {
    var random = new SplittableRandom(3);
    List<FeedRecord.Write> writes =
        IntStream.range(0, 3000).mapToObj(i -> insert(200 + i / 20, i, i % 3 - 1)).toList();
    long replayed = 0;
    for (int i = 0; i < writes.size(); i++) {
      accept(writes.get(i));
      switch (random.nextInt(60)) {
        case 0 -> restart();
        case 1 -> fold.drain();
        case 2 -> {
          restart();
          List<FeedRecord.Write> again =
              writes.subList(Math.max(0, i - random.nextInt(400)), i + 1);
          again.forEach(this::accept);
          replayed += again.size();
        }
        default -> {}
      }
    }
    restart();
    fold.drain();

    assertThat(List.of(counts().on("a"), counts().on("b"))).containsExactly(1000L, 2000L);
    assertThat(skipped().duplicates()).isEqualTo(replayed).isPositive();
  }

  @Test
  void aRestartLosesTheOpenSketchButNoCountAndBiasesNoShare() {
    for (int i = 0; i < 2000; i++) {
      accept(insert(200, i, i % 4 == 0 ? -1 : i));
      if (i == 799) {
        restart();
      }
    }
    fold.drain();
    FrequentValues seen =
        sent(Summary.Writes.class).findFirst().orElseThrow().sketch().wholeKey().frequent();
    assertThat(counts().routed()).isEqualTo(2000);
    assertThat(seen.total()).isEqualTo(1200);
    assertThat(seen.shareOf(seen.values().get(0))).isEqualTo(0.25);
  }

  private void restart() {
    fold.save();
    fold = start();
  }

  private Fold start() {
    return new Fold("p", catalog, Scope.ALL, shelves, sent::add);
  }

  private void accept(FeedRecord... records) {
    Stream.of(records).forEach(record -> fold.accept(record, offset++));
  }

  private ShardCounts counts() {
    return sent(Summary.Writes.class)
        .map(Summary.Writes::counts)
        .reduce(ShardCounts.NONE, ShardCounts::plus);
  }

  private Skipped skipped() {
    return sent(Summary.Mark.class).map(Summary.Mark::skipped).reduce(Skipped.NONE, Skipped::plus);
  }

  private <T> Stream<T> sent(Class<T> type) {
    return sent.stream().filter(type::isInstance).map(type::cast);
  }

  @Test
  void inACrowdCountsComeEachSliceAndSketchesEachStep() {
    fold = new Fold("p", catalog, Scope.ALL, 30, shelves, sent::add);
    for (int second = 300; second <= 340; second += 5) {
      for (int i = 0; i < Fold.SKETCHED_EACH_SLICE; i++) {
        accept(Fixtures.byId("db.x" + i, null, second));
      }
      accept(insert(second, 1, second));
    }

    assertThat(sent)
        .filteredOn(
            summary ->
                summary instanceof Summary.Writes writes && writes.namespace().equals("db.c"))
        .map(Summary.Writes.class::cast)
        .extracting(
            Summary.Writes::slice,
            writes -> writes.counts().routed(),
            writes -> writes.sketch() == null ? 0 : writes.sketch().writes())
        .containsExactly(
            tuple(300L, 2L, 0L), tuple(310L, 2L, 0L), tuple(320L, 2L, 0L), tuple(320L, 0L, 6L));
  }

  @Test
  void writesThatWaitForTheirBatchAreSavedWithTheRest() {
    fold = new Fold("p", catalog, Scope.ALL, 30, shelves, sent::add);
    for (int i = 0; i < Fold.SKETCHED_EACH_SLICE + 5; i++) {
      accept(Fixtures.byId("db.x" + i, null, 300));
    }
    fold.save();

    start().drain();

    assertThat(
            sent.stream()
                .filter(Summary.Writes.class::isInstance)
                .mapToLong(writes -> ((Summary.Writes) writes).counts().routed())
                .sum())
        .isEqualTo(Fold.SKETCHED_EACH_SLICE + 5);
  }
}
