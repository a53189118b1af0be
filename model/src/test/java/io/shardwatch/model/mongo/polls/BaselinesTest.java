package io.shardwatch.model.mongo.polls;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.polls.CounterReading.OwnWork;
import io.shardwatch.model.mongo.polls.CounterReading.Row;
import io.shardwatch.model.state.RecordFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselinesTest {
  /**
   * Readings are 10 s apart, and divided by semicolons. {@code A=5} is host A's total of reads on
   * the one shard, and {@code A.d=5} is that for another collection. The first host is the primary.
   * A dash is a poll that failed.
   */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a total of unknown age is no work  | A=9000; A=9100; A=9300                       | ? 10 20
          idle is zero                       | A=50; A=50                                   | ? 0
          a restart, or a drop and a create  | A=9000; A=9100; A=20; A=120                  | ? 10 10 10
          a failed poll widens the interval  | A=0; A=100; -; A=300                         | ? 10 10
          a long outage starts afresh        | A=0; A=100; -; -; -; -; -; -; A=7; A=107     | ? 10 ? 10
          a rename                           | A=0; A=100; A.d=40; A.d=140                  | ? 10 10 10
          a rename that kept its total       | A=9000; A=9100; A.d=9200; A.d=9300           | ? 10 10 10
          a drop                             | A=0 A.d=0; A=100 A.d=10; A.d=20; A.d=30      | ? 11 11 1
          an old collection comes into view  | A=0; A=100 A.d=9000; A=200 A.d=9010          | ? 10 11
          a secondary adds its reads         | A=0 B=500; A=100 B=800                       | ? 40
          an election                        | A=9000 B=0; A=9100 B=0; B=60 A=9140; B=160 A=9140 | ? 10 ? 10
          an election while the old is away  | A=9000 B=0; A=9100 B=0; B=60 C=5; B=160 C=5  | ? 10 ? 10
          secondaries that answer in turn    | A=0 B=0; A=0 C=0; A=0 B=200; A=0 C=200; A=0 B=400 | ? ? ? 20 20
          one that never answers again       | A=0 B=0 C=0; A=0 B=10; A=0 B=20; A=0 B=30; A=0 B=40; A=0 B=50; A=0 B=60 | ? ? ? ? ? ? 1
          the last secondary's reads move    | A=0 B=0; A=0 B=100; A=100 A=100              | ? 10 10
          """)
  void readsPerSecond(String why, String readings, String expected) {
    Baselines baselines = Baselines.NONE;
    List<String> rates = new ArrayList<>();
    long second = 0;
    for (String text : readings.split("; ", -1)) {
      second += 10;
      if (!text.equals("-")) {
        Baselines.Next next = baselines.next(parse(second, text));
        baselines = next.baselines();
        LoadPoll poll = next.poll();
        rates.add(
            poll.knows("s") ? Long.toString(1000 * total(poll).reads() / poll.millis()) : "?");
      }
    }
    assertThat(String.join(" ", rates)).as(why).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          short operations count in full     | 1000 | 30000   | 0 | 24000 | 0 | 0    | 1000 | 30000
          an hour counts as one slice        | 1001 | 3601000 | 1 | 800   | 0 | 0    | 1001 | 11000
          9 s count as 9 s                   | 1    | 9000    | 1 | 0     | 0 | 0    | 1    | 9000
          many long operations still show    | 20   | 600000  | 20| 0     | 0 | 0    | 20   | 200000
          our own poll is no read            | 2    | 3       | 0 | 2     | 2 | 0    | 0    | 0
          our own sample takes no time       | 102  | 6500    | 0 | 5000  | 0 | 6000 | 102  | 500
          nor does it take away too much     | 2    | 5000    | 0 | 4000  | 0 | 6000 | 2    | 0
          """)
  void readTime(
      String why,
      long operations,
      long millis,
      long longOnes,
      long shortMillis,
      int ownReads,
      long ownMillis,
      long expectedReads,
      long expectedMillis) {
    var later = new Latency(operations, 1000 * millis, longOnes, 1000 * shortMillis);
    LoadPoll poll =
        pollAfter(
            List.of(row("A", "db.c", 0, 0).plusOwnReads(ownReads)),
            List.of(new Row("s", "A", "db.c", later, count(0), 0, ownTime(0, 1000 * ownMillis))));
    assertThat(total(poll)).as(why).isEqualTo(new Work(expectedReads, 1000 * expectedMillis, 0, 0));
  }

  @Test
  void aSampleThatEndsDuringAPollIsTakenOffTheNextOneToo() {
    var booked = new Latency(2, 3_000_000, 0, 0);
    LoadPoll poll =
        pollAfter(
            List.of(new Row("s", "A", "db.c", count(0), count(0), 0, ownTime(0, 3_000_000))),
            List.of(new Row("s", "A", "db.c", booked, count(0), 0, ownTime(3_000_000, 3_000_000))));
    assertThat(total(poll).readMicros()).isZero();
  }

  @Test
  void ourOwnSamplesAreNotTheApplicationsReads() {
    var earlier = new Work(6, 0, 0, 0);
    var before = new OwnWork(earlier, earlier);
    var after = new OwnWork(earlier, new Work(9, 0, 0, 0));
    LoadPoll poll =
        pollAfter(
            List.of(new Row("s", "A", "db.c", count(6), count(0), 0, before)),
            List.of(new Row("s", "A", "db.c", count(59), count(0), 0, after)));
    assertThat(total(poll).reads()).isEqualTo(50);
  }

  @Test
  void aSilentSecondaryCountsForTwoMinutes() {
    Baselines baselines =
        Baselines.NONE
            .next(parse(0, "A=0 B=0 C=0"))
            .baselines()
            .next(parse(10, "A=0 B=0 C=70"))
            .baselines();
    List<Long> reads = new ArrayList<>();
    for (int second = 70; second <= 190; second += 60) {
      Baselines.Next next = baselines.next(parse(second, "A=0 B=0"));
      baselines = next.baselines();
      reads.add(total(next.poll()).reads());
    }
    assertThat(reads).containsExactly(420L, 420L, 0L);
  }

  /** The figures are those of MongoDB 8.0 for ten finds and seven inserts. */
  @Test
  void aTimeSeriesCollectionCountsOnceUnderItsName() {
    LoadPoll poll =
        pollAfter(
            List.of(row("A", "db.ts", 0, 0), row("A", "db.system.buckets.ts", 0, 0)),
            List.of(row("A", "db.ts", 20, 7), row("A", "db.system.buckets.ts", 10, 0)));
    assertThat(poll.work()).isEqualTo(Map.of("db.ts", Map.of("s", new Work(10, 1000, 7, 700))));
    assertThat(poll.timeSeries()).containsExactly("db.ts");
  }

  @Test
  void aCollectionKeepsItsRateUntilItsNextTurnAndOneWithoutARateIsCounted() {
    Baselines baselines =
        Baselines.NONE.next(parse(0, "A=0")).baselines().next(parse(10, "A=100")).baselines();
    for (int second = 20; second <= 30; second += 10) {
      Baselines.Next next =
          baselines.next(
              new CounterReading(
                  second, 1000L * second, List.of(), List.of(), Set.of("db.c", "db.new")));
      baselines = next.baselines();
      assertThat(total(next.poll()).reads()).isEqualTo(100);
      assertThat(next.poll().unmeasured()).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource({"20000, 1", "500, 100"})
  void aLargeClusterFitsARecordAndKeepsItsTotalsAndItsSlowestCollection(
      int collections, int shards) {
    List<Row> before = new ArrayList<>();
    List<Row> after = new ArrayList<>();
    for (int i = 0; i < collections * shards; i++) {
      String namespace = "db." + "x".repeat(245) + i / shards;
      String shard = "a-shard-with-quite-a-long-name-" + i % shards;
      var reads = i == 0 ? new Latency(1, 1L << 40, 0, 0) : count(1_000_000);
      before.add(new Row(shard, "A", namespace, count(0), count(0), 0, OwnWork.NONE));
      after.add(new Row(shard, "A", namespace, reads, count(1_000_000), 0, OwnWork.NONE));
    }
    LoadPoll poll = pollAfter(before, after);
    assertThat(RecordFormat.FIRST.write(poll).length).isLessThan(300_000);
    assertThat(total(poll).writes()).isEqualTo(1_000_000L * collections * shards);
    assertThat(poll.work()).containsKeys(after.get(0).namespace(), Limits.OTHER_COLLECTIONS);
  }

  private static LoadPoll pollAfter(List<Row> before, List<Row> after) {
    return Baselines.NONE
        .next(new CounterReading(0, 0, before, List.of(), Set.of()))
        .baselines()
        .next(new CounterReading(10, 10_000, after, List.of(), Set.of()))
        .poll();
  }

  private static CounterReading parse(long second, String text) {
    List<Row> primaries = new ArrayList<>();
    List<Row> secondaries = new ArrayList<>();
    for (String word : text.split(" ", -1)) {
      Row row =
          row(
              word.substring(0, 1),
              word.contains(".d") ? "db.d" : "db.c",
              Long.parseLong(word.substring(word.indexOf('=') + 1)),
              0);
      (word.charAt(0) == text.charAt(0) && !primaries.contains(row) ? primaries : secondaries)
          .add(row);
    }
    return new CounterReading(second, 1000 * second, primaries, secondaries, Set.of());
  }

  private static Row row(String host, String namespace, long reads, long writes) {
    return new Row("s", host, namespace, count(reads), count(writes), 0, OwnWork.NONE);
  }

  private static OwnWork ownTime(long microsBefore, long microsAfter) {
    return new OwnWork(new Work(0, microsBefore, 0, 0), new Work(0, microsAfter, 0, 0));
  }

  private static Latency count(long operations) {
    return new Latency(operations, 100 * operations, 0, 64 * operations);
  }

  private static Work total(LoadPoll poll) {
    return poll.work().values().stream()
        .flatMap(byShard -> byShard.values().stream())
        .reduce(Work.NONE, Work::plus);
  }
}
