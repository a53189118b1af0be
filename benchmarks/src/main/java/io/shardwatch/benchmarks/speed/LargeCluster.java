package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.routing.CatalogDiff;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.routing.Chunk;
import io.shardwatch.streams.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** {@code run} on 1,000 active collections, 50 shards and 500,000 chunks. */
final class LargeCluster {
  private static final Workload WORKLOAD = new Workload(1000, 50, 500, 20_000, Workload.Keys.EVEN);

  /** Long enough to fill the key window, and for the review's eras to start doubling. */
  private static final long SECONDS = 340;

  private static final Duration POLL = Duration.ofSeconds(10);

  private LargeCluster() {}

  static List<Figure> measure(Bench bench) throws Exception {
    Bench.Input input = bench.fill("large", WORKLOAD, SECONDS * WORKLOAD.rate());
    Topics monitor = bench.newMonitor(WORKLOAD);
    bench.addPolls(monitor, input);
    try (Launched run = bench.run(monitor, input, "1g")) {
      run.url();
      Bench.when(Duration.ofSeconds(1), () -> !run.get("/health").contains("starting"));
      double started = Bench.now();
      double heap = 0;
      double paused = 0;
      // Each sample stops the process for a full collection, so there are few.
      for (int quarter = 1; quarter <= 4; quarter++) {
        long events = input.events() * quarter / 4;
        double reached = Bench.when(POLL, () -> Scraped.counted(run) >= events);
        heap = Math.max(heap, LiveHeap.of(run));
        paused += Bench.now() - reached;
        bench.note(
            Figure.text(
                "Counted %,d after %.0f s, with up to %.0f MiB", events, reached - started, heap));
      }
      double seconds = Bench.now() - started - paused;
      int republished = republishedByAMigration();
      List<Figure> figures =
          new ArrayList<>(
              List.of(
                  new Figure(
                      "1,000 active collections, 50 shards, 500,000 chunks: live heap under"
                          + " `-Xmx1g`",
                      Figure.text("%.0f MiB", heap),
                      "fits",
                      Scraped.counted(run) == input.events()),
                  new Figure(
                      "There, a backlog of 20,000 events/s, against real time",
                      Figure.text("%.1f×", SECONDS / seconds),
                      "at least 5×",
                      SECONDS >= 5 * seconds),
                  new Figure(
                      "There, chunks republished for one migration",
                      Integer.toString(republished),
                      "only its own",
                      republished == 1)));
      figures.addAll(PageCosts.measure(run));
      return figures;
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
