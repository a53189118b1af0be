package io.shardwatch.benchmarks.speed;

import com.mongodb.client.model.InsertManyOptions;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** {@code watch} on a real sharded cluster: its delay, its pace, and what it costs the servers. */
final class Watching {
  private static final String NAMESPACE = "speed.orders";
  private static final int BATCH = 500;
  private static final int WRITERS = 3;
  private static final long BACKLOG = 300_000;
  private static final long COST_WRITES = 60_000;
  private static final int LATENCY_SECONDS = 70;

  private record Cost(double rate, double serverSeconds) {}

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final AtomicLong written = new AtomicLong();

  Watching(Bench bench) throws Exception {
    this.bench = bench;
    cluster.shardInThousands(NAMESPACE, "account");
  }

  List<Figure> measure(int rounds) throws Exception {
    List<Figure> figures = new ArrayList<>();
    try (Launched watch = watch()) {
      watch.url();
      figures.add(latency(watch));
      figures.addAll(cost(watch, rounds));
      watch.stop();
    }
    figures.add(backlog());
    return figures;
  }

  private Figure latency(Launched watch) throws Exception {
    watch.eventually(120, () -> watch.json("/api/status"));
    Deque<double[]> unseen = new ArrayDeque<>();
    List<Double> delays = new ArrayList<>();
    double until = Bench.now() + LATENCY_SECONDS;
    Bench.when(
        Duration.ofMillis(100),
        () -> {
          double now = Bench.now();
          insert(30);
          if (now < until) {
            unseen.add(new double[] {now, (double) written.get()});
          }
          long counted = Scraped.counted(watch);
          while (!unseen.isEmpty() && unseen.element()[1] <= counted) {
            delays.add(Bench.now() - unseen.remove()[0]);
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

  /** The monitor is frozen for the unwatched turns, and catches up before the next watched one. */
  private List<Figure> cost(Launched watch, int rounds) throws Exception {
    List<Cost> with = new ArrayList<>();
    List<Cost> without = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      Cost writing = write(COST_WRITES, watch);
      double before = serverSeconds(watch);
      awaitCounted(watch);
      with.add(new Cost(writing.rate, writing.serverSeconds + serverSeconds(watch) - before));
      signal(watch, "STOP");
      without.add(write(COST_WRITES, watch));
      signal(watch, "CONT");
      awaitCounted(watch);
      bench.note("With " + with.get(round) + ", without " + without.get(round));
    }
    return List.of(
        Figure.withoutTarget(
            "Most inserts/s while watched, against unwatched, all on the same cores",
            Figure.share(median(with, Cost::rate), median(without, Cost::rate))),
        Figure.withoutTarget(
            "The servers' processor time for those inserts, watched against unwatched",
            Figure.text(
                "%.2f×",
                median(with, Cost::serverSeconds) / median(without, Cost::serverSeconds))));
  }

  private Figure backlog() throws Exception {
    BsonTimestamp from = cluster.now();
    write(BACKLOG, null);
    double bareBefore = bareStream(from);
    double ours;
    try (Launched watch = watch()) {
      watch.url();
      double started = Bench.now();
      ours = BACKLOG / (awaitCounted(watch) - started);
    }
    double bareAfter = bareStream(from);
    bench.note(Figure.text("Bare stream: %,.0f and %,.0f/s", bareBefore, bareAfter));
    return Figure.atLeast(
        "`watch` draining a backlog, against a bare driver change stream",
        ours,
        (bareBefore + bareAfter) / 2,
        80);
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

  private Cost write(long documents, @Nullable Launched watch) {
    double serversBefore = serverSeconds(watch);
    double started = Bench.now();
    Runnable writer =
        () -> LongStream.range(0, documents / BATCH / WRITERS).forEach(batch -> insert(BATCH));
    CompletableFuture.allOf(
            IntStream.range(0, WRITERS)
                .mapToObj(i -> CompletableFuture.runAsync(writer, task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    return new Cost(documents / (Bench.now() - started), serverSeconds(watch) - serversBefore);
  }

  /** Small documents, dealt out to all three shards. */
  private void insert(int count) {
    cluster
        .collection(NAMESPACE)
        .insertMany(
            Load.documents(
                count,
                i -> new Document("account", i % 3 * 1000 + i).append("note", "x".repeat(200))),
            new InsertManyOptions().ordered(false));
    written.addAndGet(count);
  }

  private double awaitCounted(Launched watch) {
    return Bench.when(Duration.ofMillis(500), () -> Scraped.counted(watch) == written.get());
  }

  private Launched watch() throws IOException {
    return bench.launch("", "watch", cluster.uri(), "--port=0");
  }

  private static void signal(Launched watch, String signal) throws IOException {
    Program.run(Program.command("sh", "-c", "kill -" + signal + ' ' + watch.handle().pid()));
  }

  /** The servers are this process's other children. */
  private static double serverSeconds(@Nullable Launched watch) {
    return ProcessHandle.current()
            .children()
            .filter(child -> watch == null || !child.equals(watch.handle()))
            .flatMap(child -> child.info().totalCpuDuration().stream())
            .mapToLong(Duration::toMillis)
            .sum()
        / 1000.0;
  }

  private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
    return Figure.median(costs.stream().map(figure::applyAsDouble).toList());
  }
}
