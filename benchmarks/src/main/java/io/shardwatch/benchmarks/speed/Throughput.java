package io.shardwatch.benchmarks.speed;

import io.shardwatch.model.Labels;
import java.util.List;

/** Events per second on one thread, against two other topologies and under two other loads. */
final class Throughput {
  private static final long EVENTS = 3_000_000;

  private Throughput() {}

  static List<Figure> measure(Bench bench, int rounds) throws Exception {
    Race even = race(bench, Workload.Keys.EVEN);
    Race hot = race(bench, Workload.Keys.ONE_HOT);
    Race distinct = race(bench, Workload.Keys.ALL_DISTINCT);
    bench.note("Warming up");
    new Race(bench, bench.fill("warm-up", even.input().workload(), EVENTS / 10)).groupBy();
    even.empty();
    even.monitor();
    List<Double> rates =
        Rounds.medians(
            bench,
            rounds,
            List.of(even::monitor, even::empty, hot::monitor, distinct::monitor, even::groupBy));
    double ours = rates.get(0);
    return List.of(
        new Figure(
            "Events/s on one thread, against `groupBy` with a windowed RocksDB count",
            Figure.text("%.1f× (%,.0f against %,.0f/s)", ours / rates.get(4), ours, rates.get(4)),
            "at least 10×",
            ours >= 10 * rates.get(4)),
        Figure.atLeast("Against an empty topology", ours, rates.get(1), 45),
        Figure.atLeast("90% of writes on one key, against even load", rates.get(2), ours, 80),
        Figure.atLeast("All keys distinct, against even load", rates.get(3), ours, 80));
  }

  private static Race race(Bench bench, Workload.Keys keys) throws Exception {
    return new Race(bench, bench.fill(Labels.of(keys), Workload.tenCollections(keys), EVENTS));
  }
}
