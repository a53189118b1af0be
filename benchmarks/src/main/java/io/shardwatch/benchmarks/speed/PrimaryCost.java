package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What watching adds to the work of primaries, on shards that each have a secondary. */
final class PrimaryCost {
  /** About half of what the emulated cluster takes while watched, so that every side keeps pace. */
  private static final int RATE = 500;

  /**
   * Holds one checkpoint and one visit to the collection. The first of a {@code watch} also holds
   * its sample and its look at the oplog.
   */
  private static final Duration WINDOW = Duration.ofSeconds(60);

  private static final double MAX_RATIO = 1.05;
  private static final double PRECISION = 0.03;
  private static final int MIN_ROUNDS = 5;
  private static final int MAX_ROUNDS = 20;

  /**
   * @param micros of the primaries' processor time, for each insert
   */
  private record Window(double began, double micros) {
    double against(Window before, Window after) {
      double along = (began - before.began) / (after.began - before.began);
      return micros / (before.micros + along * (after.micros - before.micros));
    }
  }

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final Orders orders = new Orders("speed.replicated");

  PrimaryCost(Bench bench) throws Exception {
    this.bench = bench;
    for (String shard : RealCluster.SHARDS) {
      cluster.addSecondary(shard);
    }
  }

  /**
   * Inserts cost more as the collection grows, so each watched window is set against the line
   * between the unwatched ones before and after it.
   */
  List<Figure> measure() throws Exception {
    List<Double> start = new ArrayList<>();
    List<Double> steady = new ArrayList<>();
    try (var load = new Load(() -> orders.insert(RATE))) {
      bench.note("Warming up");
      Thread.sleep(WINDOW.toMillis());
      Window before = window();
      while (steady.size() < MIN_ROUNDS
          || (new Rounds(steady).margin() > PRECISION && steady.size() < MAX_ROUNDS)) {
        List<Window> watched = watched("round" + steady.size());
        Window after = window();
        start.add(watched.get(0).against(before, after));
        steady.add(watched.get(1).against(before, after));
        bench.note(before + ", then watched " + watched + ": " + steady);
        before = after;
      }
    }
    String name = "A primary's processor time for an insert, watched against unwatched: ";
    return List.of(
        Figure.of(name + "the mean's 95% interval", new Rounds(steady).interval(), "%.2f×")
            .with(steady.size() + " rounds")
            .atMost(MAX_RATIO),
        Figure.of(
            "The same in the first minute of `watch`", new Rounds(start).interval(), "%.2f×"));
  }

  /** The first two windows of a new monitor, which has no backlog. */
  private List<Window> watched(String directory) throws Exception {
    try (Launched watch =
        bench.launch("", "watch", cluster.uri(), "--port=0", "--data-dir=" + directory)) {
      watch.url();
      Window first = window();
      long counted = Scraped.counted(watch);
      Window second = window();
      if (Scraped.counted(watch) - counted < RATE * WINDOW.toSeconds() / 2) {
        throw new IllegalStateException("the monitor did not keep up:\n" + watch.err());
      }
      watch.stop();
      return List.of(first, second);
    }
  }

  private Window window() throws InterruptedException {
    double began = Bench.now();
    long written = orders.written();
    long before = primaryMicros();
    Thread.sleep(WINDOW.toMillis());
    return new Window(began, (double) (primaryMicros() - before) / (orders.written() - written));
  }

  private long primaryMicros() {
    return RealCluster.SHARDS.stream().mapToLong(cluster::processorMicros).sum();
  }
}
