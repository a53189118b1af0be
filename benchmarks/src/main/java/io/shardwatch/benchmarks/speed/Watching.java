package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.ToDoubleFunction;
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
      List<Round> all = new ArrayList<>();
      for (int i = 0; i < rounds; i++) {
        all.add(round(watch));
        bench.note(all.get(i).toString());
      }
      return List.of(
          Figure.atLeast(
              "`watch` draining a backlog, against a bare driver change stream",
              median(all, Round::drain),
              median(all, Round::bareDrain),
              80),
          latency,
          Figure.withoutTarget(
              "Most inserts/s while watched, against unwatched, all on the same cores",
              Figure.share(
                  median(all, round -> round.watched.rate),
                  median(all, round -> round.unwatched.rate))),
          Figure.withoutTarget(
              "All servers' processor time for an insert, watched against unwatched, without"
                  + " secondaries",
              Figure.text(
                  "%.1f×",
                  median(
                      all, round -> round.watched.serverSeconds / round.unwatched.serverSeconds))));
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
    return new Figure(
        "Write to visible metric, 99th percentile",
        Figure.text("%.1f s (median %.1f s)", worst, Figure.median(delays)),
        "at most 20 s",
        worst <= 20);
  }

  /** The monitor is frozen for the unwatched writes, which so become its backlog. */
  private Round round(Launched watch) throws IOException, InterruptedException {
    double before = serverSeconds(watch);
    double watchedRate = orders.write(WATCHED_WRITES);
    awaitCounted(watch);
    var watched = new Cost(watchedRate, (serverSeconds(watch) - before) / WATCHED_WRITES);

    signal(watch, "STOP");
    Thread.sleep(READS_END_WITHIN.toMillis());
    BsonTimestamp from = cluster.now();
    before = serverSeconds(watch);
    var unwatched = new Cost(orders.write(BACKLOG), (serverSeconds(watch) - before) / BACKLOG);
    double bareDrain = bareStream(from);
    signal(watch, "CONT");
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

  private static void signal(Launched watch, String signal) throws IOException {
    if (!watch.handle().isAlive()) {
      throw new IllegalStateException("watch has ended:\n" + watch.err());
    }
    Program.run(Program.command("sh", "-c", "kill -" + signal + ' ' + watch.handle().pid()));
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

  private static double median(List<Round> rounds, ToDoubleFunction<Round> figure) {
    return Figure.median(rounds.stream().map(figure::applyAsDouble).toList());
  }
}
