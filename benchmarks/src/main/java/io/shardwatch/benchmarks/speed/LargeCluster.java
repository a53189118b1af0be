package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Labels;
import io.shardwatch.model.Slices;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Chunk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code run} on thousands of active collections, 50 shards and 500,000 chunks. */
final class LargeCluster {
  private static final Workload WORKLOAD = new Workload(1000, 50, 500, 20_000, Workload.Keys.EVEN);

  /** Long enough to fill the key window, and for the review's eras to start doubling. */
  private static final long SECONDS = 340;

  /** Often enough to time a run to the second. The health check, unlike a scrape, costs nothing. */
  private static final Duration POLL = Duration.ofMillis(250);

  private static final Duration HEAP_EVERY = Duration.ofSeconds(30);
  private static final Duration SCRAPE = Duration.ofSeconds(3);

  private LargeCluster() {}

  static List<Figure> measure(Bench bench, int rounds, @Nullable Path beside) throws Exception {
    Bench.Input input = fill(bench, WORKLOAD);
    Bench.Input faulty = fill(bench, new Workload(1000, 50, 500, 20_000, Workload.Keys.FAULTY));
    Bench.Input many = fill(bench, new Workload(10_000, 50, 50, 20_000, Workload.Keys.EVEN));
    List<Callable<Double>> sides = new ArrayList<>();
    Stream.of(input, faulty, many).forEach(one -> sides.add(() -> pace(bench, one, Bench.OURS)));
    if (beside != null) {
      sides.add(() -> pace(bench, input, beside));
    }
    List<Rounds> paces = Rounds.run(bench, rounds, sides);
    List<Figure> figures = new ArrayList<>();
    figures.add(
        Figure.of(
                "1,000 active collections, 50 shards, 500,000 chunks: a backlog of 20,000 events/s,"
                    + " against real time",
                paces.get(0),
                "%.1f×")
            .atLeast(6));
    if (beside != null) {
      figures.add(
          Figure.ratio("The same, against the other launcher", paces.get(0), paces.get(3), "×"));
    }
    figures.add(
        Figure.of("With 50 faulty collections, 5 hot shards and their plans", paces.get(1), "%.1f×")
            .atLeast(4));
    figures.add(Figure.of("With 10,000 active collections", paces.get(2), "%.1f×").atLeast(4));
    // A run of its own, since each sample stops the process for a full collection.
    try (Launched run = start(bench, faulty, Bench.OURS, "-Xmx1g")) {
      double heap = Collections.max(LiveHeap.whileCounting(run, faulty.events(), HEAP_EVERY));
      figures.add(
          Figure.of(
              "With the faulty ones: live heap under `-Xmx1g`", Rounds.once(heap), "%.0f MiB"));

      figures.addAll(PageCosts.measure(bench, run, rounds));
    }
    figures.add(
        Figure.of(
                "There, chunks republished for one migration",
                Rounds.once(republishedByAMigration()),
                "%.0f")
            .atMost(1));
    return figures;
  }

  private static Bench.Input fill(Bench bench, Workload workload) throws Exception {
    return bench.fill(
        Labels.of(workload.keys()) + workload.collections(), workload, SECONDS * workload.rate());
  }

  private static Launched start(Bench bench, Bench.Input input, Path launcher, String javaOptions)
      throws Exception {
    Topics monitor = bench.newMonitor(input.workload());
    bench.addPolls(monitor, input);
    return bench.run(launcher, monitor, input, javaOptions);
  }

  /** As a multiple of real time. Fails unless the run ends with every event. */
  private static double pace(Bench bench, Bench.Input input, Path launcher) throws Exception {
    try (Launched run = start(bench, input, launcher, "")) {
      run.url();
      double started = Bench.when(POLL, () -> !run.get("/health").contains("starting"));
      // The last slice never closes, since no later event comes.
      long judged = SECONDS - Slices.SECONDS;
      double ended =
          launcher.equals(Bench.OURS)
              ? Bench.when(POLL, () -> Scraped.judgedUntil(run) >= Bench.START + judged)
              : Bench.when(SCRAPE, () -> Scraped.eventTime(run) >= Bench.START + judged);
      Bench.when(Duration.ofSeconds(1), () -> Scraped.counted(run) == input.events());
      if (input.workload().keys() == Workload.Keys.FAULTY) {
        requireItsAlerts(run);
      }
      return judged / (ended - started);
    }
  }

  private static void requireItsAlerts(Launched run) throws Exception {
    Map<String, Long> planned =
        run.json("/api/alerts")
            .valueStream()
            .filter(alert -> alert.has("plan"))
            .collect(
                Collectors.groupingBy(alert -> alert.path("kind").asText(), Collectors.counting()));
    if (planned.getOrDefault("hot_key", 0L) != Workload.FAULTY_COLLECTIONS
        || planned.getOrDefault("hot_shard", 0L) != Workload.HOT_SHARDS) {
      throw new IllegalStateException("the alerts with a plan are " + planned);
    }
  }

  private static int republishedByAMigration() {
    Map<UUID, List<Chunk>> chunkMaps = WORKLOAD.chunkMaps();
    var diff = new CatalogDiff();
    diff.next(WORKLOAD.snapshot(ClusterTime.of(1, 0), Map.copyOf(chunkMaps)));
    UUID uuid = chunkMaps.keySet().iterator().next();
    List<Chunk> chunks = new ArrayList<>(chunkMaps.getOrDefault(uuid, List.of()));
    Chunk moved = chunks.get(0);
    var owner = new CatalogEntry.Ownership(uuid, moved.range(), ClusterTime.of(2, 0), "shard1");
    chunks.set(0, new Chunk(uuid, moved.range(), List.of(owner, moved.history().get(0)), false));
    chunkMaps.put(uuid, chunks);
    return (int)
        diff.next(WORKLOAD.snapshot(ClusterTime.of(3, 0), chunkMaps)).stream()
            .filter(entry -> !(entry instanceof CatalogEntry.Progress))
            .count();
  }
}
