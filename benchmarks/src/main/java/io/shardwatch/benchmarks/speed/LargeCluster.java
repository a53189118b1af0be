package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.routing.CatalogDiff;
import io.shardwatch.model.routing.CatalogEntry;
import io.shardwatch.model.routing.Chunk;
import io.shardwatch.streams.Topics;
import java.io.IOException;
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

  /** One {@code run} through the whole input. The heap is in MiB. */
  private record Drain(double timesRealTime, double heap) {
    Figure figure(String name) {
      return new Figure(
          name, Figure.text("%.1f×", timesRealTime), "at least 5×", timesRealTime >= 5);
    }
  }

  static List<Figure> measure(Bench bench) throws Exception {
    Bench.Input input = bench.fill("large", WORKLOAD, SECONDS * WORKLOAD.rate());
    List<Figure> figures = new ArrayList<>();
    try (Launched run = start(bench, input, 1)) {
      Drain drain = drain(bench, input, run);
      figures.add(
          new Figure(
              "1,000 active collections, 50 shards, 500,000 chunks: live heap under `-Xmx1g`",
              Figure.text("%.0f MiB", drain.heap),
              "fits",
              Scraped.counted(run) == input.events()));
      figures.add(drain.figure("There, a backlog of 20,000 events/s, against real time"));
      figures.addAll(PageCosts.measure(run));
    }
    try (Launched run = start(bench, input, 2)) {
      figures.add(
          2, drain(bench, input, run).figure("The same with the judge on a thread of its own"));
    }
    int republished = republishedByAMigration();
    figures.add(
        new Figure(
            "There, chunks republished for one migration",
            Integer.toString(republished),
            "only its own",
            republished == 1));
    return figures;
  }

  private static Launched start(Bench bench, Bench.Input input, int threads) throws Exception {
    Topics monitor = bench.newMonitor(WORKLOAD);
    bench.addPolls(monitor, input);
    return bench.run(monitor, input, "1g", threads);
  }

  private static Drain drain(Bench bench, Bench.Input input, Launched run) throws IOException {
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
    return new Drain(SECONDS / (Bench.now() - started - paused), heap);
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
