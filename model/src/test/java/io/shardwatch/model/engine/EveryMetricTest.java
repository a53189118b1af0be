package io.shardwatch.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.facts.load.Load;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.mongo.event.NamespaceGlob;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.Work;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.model.summary.fold.WriteCounts;
import io.shardwatch.model.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EveryMetricTest {
  private final Catalog catalog = Fixtures.twoChunks();

  /** A poll has its reads/s on shard a. A dash is none, and a question mark one that lacks a. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the mean of the window           | 999 10 10 10 30 30 30 | 20 | true
          idle is zero                     | 0 0 0 0 0 0 0         | 0  | true
          missing polls lower nothing      | 20 20 - ? 20 - -      | 20 | true
          a dead poller is unknown         | 20 20 20 20 - - -     |    | false
          a live one may not know a shard  | 20 20 20 20 ? ? ?     |    | true
          without a poller                 | - - - - - - -         |    | false
          """)
  void readsAreKnownOrUnknown(String why, String polls, Double expected, boolean up) {
    long slice = 200;
    for (String poll : polls.split(" ", -1)) {
      if (poll.equals("?")) {
        catalog.polls().put(new LoadPoll(slice, 10_000, Map.of(), List.of(), List.of("a"), 0));
      } else if (!poll.equals("-")) {
        catalog.polls().put(poll(slice, "db.c", new Work(10 * Long.parseLong(poll), 0, 0, 0)));
      }
      slice += 10;
    }
    Load load = loadAt(270, Scope.ALL);
    assertThat(load.byShard(Metric.READS).get("a")).as(why).isEqualTo(expected);
    assertThat(load.byShard(Metric.READS, "db.c").get("a")).isEqualTo(expected);
    assertThat(load.polled().pollerUp()).isEqualTo(up);
    assertThat(load.byShard(Metric.WRITES)).containsEntry("a", 0.0);
  }

  @Test
  void aBacklogShowsAtEachSliceWhatWasSeenLiveEvenWithoutWrites() {
    Judge live = judge(Scope.ALL);
    List<Status> seen = new ArrayList<>();
    for (long slice = 200; slice < 400; slice += 10) {
      catalog.polls().put(poll(slice, "db.c", new Work(slice, slice, 0, 0)));
      live.advanceFully(slice + 10);
      seen.add(live.status());
    }
    Judge backlog = judge(Scope.ALL);
    List<Status> replayed = new ArrayList<>();
    while (backlog.advance(400)) {
      replayed.add(backlog.status());
    }
    assertThat(replayed).hasSize(20).isEqualTo(seen);
    assertThat(seen.get(19).load().byShard(Metric.READS))
        .isEqualTo(Map.of("a", 36.5, "b", 0.0, "c", 0.0));
  }

  @Test
  void slowerOperationsAreToldFromMoreOfThemWithinTheMonitorsScope() {
    catalog.polls().put(poll(200, "db.many", new Work(900, 9_000_000, 100, 1_000_000)));
    catalog.polls().put(poll(210, "db.slow", new Work(10, 10_000_000, 0, 0)));

    Load load = loadAt(220, Scope.ALL);
    assertThat(load.byShard(Metric.BUSY_TIME)).containsEntry("a", 1.0);
    assertThat(load.polled().byShard("db.many").get("a").secondsPerOperation()).hasValue(0.01);
    assertThat(load.polled().byShard("db.slow").get("a").secondsPerOperation()).hasValue(1);
    var narrower = new Scope(List.of(), List.of(NamespaceGlob.parse("db.slow")), Map.of());
    assertThat(loadAt(220, narrower).byShard(Metric.BUSY_TIME)).containsEntry("a", 0.5);
  }

  @Test
  void bytesAreUnknownOnAShardWhereManyWritesHaveNoSize() {
    Judge judge = judge(Scope.ALL);
    WriteCounts inserts = WriteCounts.of(Operation.INSERT, 100, 5000);
    var counts =
        Map.of(
            "a",
                inserts
                    .plus(WriteCounts.of(Operation.UPDATE, 50, 1000))
                    .plus(WriteCounts.of(Operation.DELETE, 900, 0)),
            "b", inserts.plus(WriteCounts.of(Operation.UPDATE, 11, 0)));
    judge.accept(
        new Summary.Writes(200, "db.c", new ShardCounts(counts, 0), ClusterTime.of(205, 0), null));
    judge.advanceFully(210);
    assertThat(judge.status().load().byShard(Metric.WRITE_BYTES))
        .isEqualTo(Map.of("a", 600.0, "c", 0.0));
  }

  private Load loadAt(long now, Scope scope) {
    Judge judge = judge(scope);
    judge.advanceFully(now);
    return judge.status().load();
  }

  private Judge judge(Scope scope) {
    var judge = new Judge(RuleSettings.DEFAULT, catalog, scope, Shelves.onHeap(), alert -> {});
    judge.advance(200);
    return judge;
  }

  private static LoadPoll poll(long slice, String namespace, Work onA) {
    return new LoadPoll(
        slice, 10_000, Map.of(namespace, Map.of("a", onA)), List.of(), List.of(), 0);
  }
}
