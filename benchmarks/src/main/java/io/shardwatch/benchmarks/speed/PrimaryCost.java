package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.time.Duration;
import java.util.List;

/** What watching adds to the work of primaries, on shards that each have a secondary. */
final class PrimaryCost {
  /** About half of what the emulated cluster takes while watched, so that every side keeps pace. */
  private static final int RATE = 500;

  private static final Duration WRITING = Duration.ofSeconds(30);
  private static final double MAX_RATIO = 1.15;

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final Orders orders = new Orders("speed.replicated");
  private int monitors;

  PrimaryCost(Bench bench) throws Exception {
    this.bench = bench;
    for (String shard : RealCluster.SHARDS) {
      cluster.addSecondary(shard);
    }
  }

  List<Figure> measure(int rounds) throws Exception {
    bench.note("Warming up");
    costOfAnInsert();
    List<Rounds> costs =
        Rounds.run(
            bench,
            rounds,
            List.of(
                this::costOfAnInsert,
                () -> watched(""),
                () -> watched("/?readPreference=primary")));
    return List.of(
        Figure.ratio(
                "A primary's processor time for an insert, watched against unwatched, on shards"
                    + " with secondaries",
                costs.get(1),
                costs.get(0),
                " µs")
            .atMost(MAX_RATIO),
        Figure.ratio("The same with `readPreference=primary`", costs.get(2), costs.get(0), " µs"));
  }

  private double watched(String options) throws Exception {
    try (Launched watch =
        bench.launch(
            "", "watch", cluster.uri() + options, "--port=0", "--data-dir=watch" + monitors++)) {
      watch.eventually(120, () -> watch.get("/health/ready"));
      long before = orders.written();
      double cost = costOfAnInsert();
      Bench.when(Duration.ofSeconds(1), () -> Scraped.counted(watch) == orders.written() - before);
      return cost;
    }
  }

  /** In microseconds of the primaries' processor time for each insert. */
  private double costOfAnInsert() throws InterruptedException {
    long written = orders.written();
    long before = primaryMicros();
    try (var load = new Load(() -> orders.insert(RATE))) {
      Thread.sleep(WRITING.toMillis());
    }
    return (double) (primaryMicros() - before) / (orders.written() - written);
  }

  private long primaryMicros() {
    return RealCluster.SHARDS.stream().mapToLong(cluster::processorMicros).sum();
  }
}
