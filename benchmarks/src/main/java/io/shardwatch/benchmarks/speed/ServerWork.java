package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.OldSamples;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.model.Figures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** What watching adds to the work of idle shards with many collections and old query samples. */
final class ServerWork {
  private static final int DATABASES = 10;
  private static final int COLLECTIONS = 1000;
  private static final int SAMPLED_COLLECTIONS = 30;

  private static final Duration SETTLING = Duration.ofSeconds(15);

  /** More entries than this in that time are a scan. */
  private static final int SCANNING = 20_000;

  private static final Duration WINDOW = Duration.ofSeconds(60);

  /** Of all shards together. */
  private record Work(double commands, double documents, double processorMillis) {
    Work since(Work earlier, double seconds) {
      return new Work(
          (commands - earlier.commands) / seconds,
          (documents - earlier.documents) / seconds,
          (processorMillis - earlier.processorMillis) / seconds);
    }
  }

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();

  ServerWork(Bench bench, int samples) throws Exception {
    this.bench = bench;
    // Every 10 minutes it asks each shard about each collection, in one side's window or another's.
    cluster.adminOn("config", "{setParameter: 1, enableShardedIndexConsistencyCheck: false}");
    shardTheCollections();
    if (samples > 0) {
      store(samples);
    }
  }

  /** Each monitor is frozen outside its own turns, so that it starts only once. */
  List<Figure> measure(int rounds, @Nullable Path otherLauncher) throws Exception {
    Work before = work();
    try (Launched ours = start(Cli.ROOT.resolve("shardwatch"), "ours")) {
      awaitTheEndOfTheScan();
      Work start = work().since(before, 1);
      ours.signal("STOP");
      List<Callable<Work>> sides = new ArrayList<>(List.of(this::inAWindow, () -> thawed(ours)));
      try (Launched other = otherLauncher == null ? null : start(otherLauncher, "other")) {
        if (other != null) {
          other.signal("STOP");
          sides.add(() -> thawed(other));
        }
        List<List<Work>> results = Rounds.inTurn(bench, rounds, sides);
        List<Figure> figures = new ArrayList<>();
        figures.add(
            Figure.of(
                    "Entries that the shards read as `watch` starts",
                    Rounds.once(start.documents),
                    "%,.0f")
                .with(Figure.text("%.0f s of their processor time", start.processorMillis / 1000)));
        figures.addAll(compare("commands", results, Work::commands, "/s"));
        figures.addAll(compare("entries read", results, Work::documents, "/s"));
        figures.addAll(compare("processor time", results, Work::processorMillis, " ms/s"));
        return figures;
      }
    }
  }

  private static List<Figure> compare(
      String what, List<List<Work>> sides, ToDoubleFunction<Work> part, String unit) {
    Rounds unwatched = Rounds.of(sides.get(0), part);
    Rounds watched = Rounds.of(sides.get(1), part);
    Rounds added = watched.minus(unwatched);
    Figure own =
        Figure.of("The shards' " + what + " that `watch` adds", added, "%,.1f" + unit)
            .with("to " + Figures.amount(unwatched.median()) + unit + " unwatched");
    return sides.size() == 2
        ? List.of(own)
        : List.of(
            own,
            Figure.ratio(
                    "The same, against the other launcher",
                    added,
                    Rounds.of(sides.get(2), part).minus(unwatched),
                    unit)
                .atMost(0.5));
  }

  private void shardTheCollections() {
    bench.note("Sharding " + COLLECTIONS + " collections");
    // One database takes one such command at a time.
    inParallel(
        DATABASES,
        database -> {
          for (int i = database; i < COLLECTIONS; i += DATABASES) {
            cluster.admin("{shardCollection: '%s', key: {_id: 'hashed'}}", nameOf(i));
          }
        });
  }

  private void store(int count) {
    bench.note(Figure.text("Storing %,d query samples", count));
    List<OldSamples> sampled =
        IntStream.range(0, SAMPLED_COLLECTIONS)
            .mapToObj(i -> new OldSamples(cluster, nameOf(i)))
            .toList();
    int each = count / SAMPLED_COLLECTIONS / RealCluster.SHARDS.size();
    inParallel(
        RealCluster.SHARDS.size(),
        shard -> {
          for (OldSamples samples : sampled) {
            String name = RealCluster.SHARDS.get(shard);
            samples.add(
                name, each * 9 / 10, Duration.ofDays(2), "find", "{filter: {_id: %d}}"::formatted);
            samples.add(
                name,
                each / 10,
                Duration.ofDays(2),
                "update",
                "{updates: [{q: {_id: %d}, u: {$inc: {n: 1}}}]}"::formatted);
          }
        });
  }

  private static void inParallel(int threads, IntConsumer task) {
    IntStream.range(0, threads)
        .mapToObj(
            i -> CompletableFuture.runAsync(() -> task.accept(i), job -> new Thread(job).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static String nameOf(int collection) {
    return "many" + collection % DATABASES + ".c" + collection;
  }

  private Launched start(Path launcher, String name) throws IOException {
    var watch =
        new Launched(
            launcher,
            bench.directory(),
            Map.of("JAVA_OPTS", ""),
            "watch",
            cluster.uri(),
            "--port=0",
            "--data-dir=" + name);
    watch.eventually(300, () -> watch.get("/health/ready"));
    return watch;
  }

  /** A monitor starts with one scan of all samples. */
  private void awaitTheEndOfTheScan() throws InterruptedException {
    for (double read = Double.MAX_VALUE; read > SCANNING; ) {
      Work before = work();
      Thread.sleep(SETTLING.toMillis());
      read = work().documents - before.documents;
      bench.note(Figure.text("Read %,.0f more entries", read));
    }
  }

  private Work thawed(Launched watch) throws Exception {
    watch.signal("CONT");
    Work work = inAWindow();
    watch.eventually(120, () -> watch.get("/health/ready"));
    watch.signal("STOP");
    return work;
  }

  /** For each second. */
  private Work inAWindow() throws InterruptedException {
    Thread.sleep(SETTLING.toMillis());
    double began = Bench.now();
    Work before = work();
    Thread.sleep(WINDOW.toMillis());
    return work().since(before, Bench.now() - began);
  }

  private Work work() {
    double commands = 0;
    double documents = 0;
    double micros = 0;
    for (String shard : RealCluster.SHARDS) {
      BsonDocument status = cluster.adminOn(shard, "{serverStatus: 1}");
      commands += status.getDocument("network").getNumber("numRequests").doubleValue();
      // The server's own count of scanned documents leaves out the samples.
      BsonDocument cursor = status.getDocument("wiredTiger").getDocument("cursor");
      documents +=
          Stream.of("next", "prev", "search")
              .mapToDouble(call -> cursor.getNumber("cursor " + call + " calls").doubleValue())
              .sum();
      micros += (double) cluster.processorMicros(shard);
    }
    return new Work(commands, documents, micros / 1000);
  }
}
