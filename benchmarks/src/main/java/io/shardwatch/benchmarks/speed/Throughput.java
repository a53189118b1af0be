package io.shardwatch.benchmarks.speed;

import io.shardwatch.model.Labels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events per second on one thread, against two other topologies and under two other loads. */
final class Throughput {
  private static final long EVENTS = 3_000_000;

  private Throughput() {}

  static List<Figure> measure(Bench bench, int rounds, @Nullable Path beside) throws Exception {
    Race even = race(bench, Workload.Keys.EVEN);
    Race hot = race(bench, Workload.Keys.ONE_HOT);
    Race distinct = race(bench, Workload.Keys.ALL_DISTINCT);
    bench.note("Warming up");
    new Race(bench, bench.fill("warm-up", even.input().workload(), EVENTS / 10)).groupBy();
    even.empty();
    even.monitor();
    List<Rounds> rates =
        Rounds.run(
            bench,
            rounds,
            List.of(even::monitor, even::empty, hot::monitor, distinct::monitor, even::groupBy));
    Rounds ours = rates.get(0);
    List<Figure> figures =
        new ArrayList<>(
            List.of(
                Figure.ratio(
                    "Events/s on one thread, against `groupBy` with a windowed RocksDB count",
                    ours,
                    rates.get(4),
                    "/s"),
                Figure.share("Against an empty topology", ours, rates.get(1), "/s").atLeast(50),
                Figure.share(
                        "90% of writes on one key, against even load", rates.get(2), ours, "/s")
                    .atLeast(80),
                Figure.share("All keys distinct, against even load", rates.get(3), ours, "/s")
                    .atLeast(80)));
    if (beside != null) {
      List<Rounds> sides =
          Rounds.run(
              bench, rounds, List.of(() -> even.launched(Bench.OURS), () -> even.launched(beside)));
      figures.add(
          Figure.ratio(
                  "One thread of a new process, against the other launcher",
                  sides.get(0),
                  sides.get(1),
                  "/s")
              .atLeast(1.2));
    }
    return figures;
  }

  private static Race race(Bench bench, Workload.Keys keys) throws Exception {
    return new Race(bench, bench.fill(Labels.of(keys), Workload.tenCollections(keys), EVENTS));
  }
}
