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

  /** Each holds two polls. */
  private static final Duration WINDOW = Duration.ofSeconds(20);

  /** Covers the first visit to each collection, its first sample and the look at the oplog. */
  private static final Duration START = Duration.ofSeconds(60);

  private static final double MAX_RATIO = 1.05;
  private static final double PRECISION = 0.03;
  private static final int MIN_PAIRS = 8;
  private static final int MAX_PAIRS = 60;

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final Orders orders = new Orders("speed.replicated");

  PrimaryCost(Bench bench) throws Exception {
    this.bench = bench;
    for (String shard : RealCluster.SHARDS) {
      cluster.addSecondary(shard);
    }
  }

  List<Figure> measure() throws Exception {
    bench.note("Warming up");
    costOver(START);
    Rounds before = Rounds.once(costOver(WINDOW));
    try (Launched watch = bench.launch("", "watch", cluster.uri(), "--port=0")) {
      watch.eventually(120, () -> watch.get("/health/ready"));
      long uncounted = orders.written();
      Rounds start = Rounds.once(costOver(START));
      List<Double> ratios = new ArrayList<>();
      while (ratios.size() < MIN_PAIRS
          || (new Rounds(ratios).margin() > PRECISION && ratios.size() < MAX_PAIRS)) {
        watch.signal("STOP");
        double unwatched = costOver(WINDOW);
        // The watched side also catches up on the unwatched one's events, so it errs on the high
        // side.
        watch.signal("CONT");
        ratios.add(costOver(WINDOW) / unwatched);
        Bench.when(
            Duration.ofSeconds(1), () -> Scraped.counted(watch) == orders.written() - uncounted);
        bench.note("Pair " + ratios.size() + ": " + ratios.get(ratios.size() - 1));
      }
      return List.of(
          Figure.of(
                  "A primary's processor time for an insert, watched against unwatched: the mean's"
                      + " 95% interval",
                  new Rounds(ratios).interval(), "%.2f×")
              .with(ratios.size() + " pairs")
              .atMost(MAX_RATIO),
          Figure.ratio("The same in the first minute of `watch`", start, before, " µs"));
    }
  }

  /** In microseconds of the primaries' processor time for each insert. */
  private double costOver(Duration time) throws InterruptedException {
    long written = orders.written();
    long before = primaryMicros();
    try (var load = new Load(() -> orders.insert(RATE))) {
      Thread.sleep(time.toMillis());
    }
    return (double) (primaryMicros() - before) / (orders.written() - written);
  }

  private long primaryMicros() {
    return RealCluster.SHARDS.stream().mapToLong(cluster::processorMicros).sum();
  }
}
