package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.RealCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.bson.BsonTimestamp;
import org.bson.RawBsonDocument;

/** {@code watch} on a real sharded cluster: its delay, its pace, and what it costs the servers. */
final class Watching {

  private static final long BACKLOG = 120_000;
  private static final long WATCHED_WRITES = 30_000;
  private static final int LATENCY_SECONDS = 60;

  /**
   * Reads that were under way at the freeze must come back empty. Otherwise mongos may start on the
   * backlog one shard at a time, where for the bare stream it asks all at once.
   */
  private static final Duration READS_END_WITHIN = Duration.ofSeconds(3);

  private record Batch(double sentAt, long writtenSoFar) {}

  /** In inserts per second, and seconds of the servers' processor time for each insert. */
  private record Cost(double rate, double serverSeconds) {}

  /** The two drains are in events per second. */
  private record Round(Cost watched, Cost unwatched, double bareDrain, double drain) {}

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final Orders orders = new Orders("speed.orders");

  Watching(Bench bench) throws Exception {
    this.bench = bench;
  }

  List<Figure> measure(int rounds) throws Exception {
    try (Launched watch = bench.launch("", "watch", cluster.uri(), "--port=0")) {
      Figure latency = latency(watch);
      List<Round> all = Rounds.<Round>inTurn(bench, rounds, List.of(() -> round(watch))).get(0);
      return List.of(
          Figure.share(
                  "`watch` draining a backlog, against a bare driver change stream",
                  Rounds.of(all, Round::drain),
                  Rounds.of(all, Round::bareDrain),
                  "/s")
              .atLeast(80),
          latency,
          Figure.share(
              "Most inserts/s while watched, against unwatched, all on the same cores",
              Rounds.of(all, round -> round.watched.rate),
              Rounds.of(all, round -> round.unwatched.rate),
              "/s"),
          Figure.of(
              "All servers' processor time for an insert, watched against unwatched, without"
                  + " secondaries",
              Rounds.of(all, round -> round.watched.serverSeconds / round.unwatched.serverSeconds),
              "%.1f×"));
    }
  }

  private Figure latency(Launched watch) throws Exception {
    watch.eventually(120, () -> watch.json("/api/status"));
    Deque<Batch> unseen = new ArrayDeque<>();
    List<Double> delays = new ArrayList<>();
    double until = Bench.now() + LATENCY_SECONDS;
    Bench.when(
        Duration.ofMillis(100),
        () -> {
          double now = Bench.now();
          orders.insert(30);
          if (now < until) {
            unseen.add(new Batch(now, orders.written()));
          }
          long counted = Scraped.counted(watch);
          while (!unseen.isEmpty() && unseen.element().writtenSoFar <= counted) {
            delays.add(Bench.now() - unseen.remove().sentAt);
          }
          return unseen.isEmpty();
        });
    Collections.sort(delays);
    double worst = delays.get(delays.size() * 99 / 100);
    return Figure.of("Write to visible metric, 99th percentile", Rounds.once(worst), "%.1f s")
        .with(Figure.text("median %.1f s", new Rounds(delays).median()))
        .atMost(20);
  }

  /** The monitor is frozen for the unwatched writes, which so become its backlog. */
  private Round round(Launched watch) throws IOException, InterruptedException {
    double before = serverSeconds(watch);
    double watchedRate = orders.write(WATCHED_WRITES);
    awaitCounted(watch);
    var watched = new Cost(watchedRate, (serverSeconds(watch) - before) / WATCHED_WRITES);

    watch.signal("STOP");
    Thread.sleep(READS_END_WITHIN.toMillis());
    BsonTimestamp from = cluster.now();
    before = serverSeconds(watch);
    var unwatched = new Cost(orders.write(BACKLOG), (serverSeconds(watch) - before) / BACKLOG);
    double bareDrain = bareStream(from);
    watch.signal("CONT");
    double thawed = Bench.now();
    return new Round(watched, unwatched, bareDrain, BACKLOG / (awaitCounted(watch) - thawed));
  }

  private double bareStream(BsonTimestamp from) {
    double started = Bench.now();
    try (var stream =
        cluster
            .client()
            .watch()
            .startAtOperationTime(from)
            .withDocumentClass(RawBsonDocument.class)
            .cursor()) {
      for (long i = 0; i < BACKLOG; i++) {
        stream.next();
      }
    }
    return BACKLOG / (Bench.now() - started);
  }

  private double awaitCounted(Launched watch) {
    return Bench.when(Duration.ofMillis(500), () -> Scraped.counted(watch) == orders.written());
  }

  /** The servers are this process's other children. */
  private static double serverSeconds(Launched watch) {
    return ProcessHandle.current()
            .children()
            .filter(child -> !child.equals(watch.handle()))
            .flatMap(child -> child.info().totalCpuDuration().stream())
            .mapToLong(Duration::toMillis)
            .sum()
        / 1000.0;
  }
}
