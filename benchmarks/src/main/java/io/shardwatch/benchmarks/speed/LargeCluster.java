package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.Topics;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import io.shardwatch.model.mongo.routing.Chunk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** {@code run} on 1,000 active collections, 50 shards and 500,000 chunks. */
final class LargeCluster {
  private static final Workload WORKLOAD = new Workload(1000, 50, 500, 20_000, Workload.Keys.EVEN);

  /** Long enough to fill the key window, and for the review's eras to start doubling. */
  private static final long SECONDS = 340;

  /** Often enough to time a run to the second. The health check, unlike a scrape, costs nothing. */
  private static final Duration POLL = Duration.ofMillis(250);

  private static final Duration HEAP_EVERY = Duration.ofSeconds(30);
  private static final int TIMES_REAL_TIME = 5;

  private LargeCluster() {}

  static List<Figure> measure(Bench bench, int rounds) throws Exception {
    Bench.Input input = bench.fill("large", WORKLOAD, SECONDS * WORKLOAD.rate());
    List<Rounds> paces =
        Rounds.run(
            bench, rounds, List.of(() -> pace(bench, input, 1), () -> pace(bench, input, 2)));
    List<Figure> figures = new ArrayList<>();
    // A run of its own, since each sample stops the process for a full collection.
    try (Launched run = start(bench, input, 1)) {
      double heap = Collections.max(LiveHeap.whileCounting(run, input.events(), HEAP_EVERY));
      figures.add(
          Figure.of(
              "1,000 active collections, 50 shards, 500,000 chunks: live heap under `-Xmx1g`",
              Rounds.once(heap),
              "%.0f MiB"));
      figures.addAll(PageCosts.measure(run));
    }
    figures.add(
        Figure.of("There, a backlog of 20,000 events/s, against real time", paces.get(0), "%.1f×")
            .atLeast(TIMES_REAL_TIME));
    figures.add(
        Figure.of("The same with the judge on a thread of its own", paces.get(1), "%.1f×")
            .atLeast(TIMES_REAL_TIME));
    figures.add(
        Figure.of(
                "There, chunks republished for one migration",
                Rounds.once(republishedByAMigration()),
                "%.0f")
            .atMost(1));
    return figures;
  }

  private static Launched start(Bench bench, Bench.Input input, int threads) throws Exception {
    Topics monitor = bench.newMonitor(WORKLOAD);
    bench.addPolls(monitor, input);
    return bench.run(monitor, input, "1g", threads);
  }

  /** As a multiple of real time. Fails unless the run ends with every event. */
  private static double pace(Bench bench, Bench.Input input, int threads) throws Exception {
    try (Launched run = start(bench, input, threads)) {
      run.url();
      double started = Bench.when(POLL, () -> !run.get("/health").contains("starting"));
      // The last slice never closes, since no later event comes.
      long judged = SECONDS - Slices.SECONDS;
      double ended = Bench.when(POLL, () -> Scraped.judgedUntil(run) >= Bench.START + judged);
      Bench.when(Duration.ofSeconds(1), () -> Scraped.counted(run) == input.events());
      return judged / (ended - started);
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
