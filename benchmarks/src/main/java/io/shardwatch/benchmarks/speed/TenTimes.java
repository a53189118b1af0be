package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import java.time.Duration;
import java.util.List;

/** Time and heap for ten times the events, each with a key of its own. */
final class TenTimes {
  private static final long EVENTS = 1_000_000;
  private static final String HEAP = "128m";

  /** Live heap moves by a few fetches from one sample to the next. */
  private static final double SAME_HEAP = 1.2;

  private TenTimes() {}

  static List<Figure> measure(Bench bench, int rounds) throws Exception {
    Workload workload = Workload.tenCollections(Workload.Keys.ALL_DISTINCT);
    var few = new Race(bench, bench.fill("few", workload, EVENTS));
    var many = new Race(bench, bench.fill("many", workload, 10 * EVENTS));
    bench.note("Warming up");
    many.monitor();
    List<Double> rates = Rounds.medians(bench, rounds, List.of(few::monitor, many::monitor));
    double times = 10 * rates.get(0) / rates.get(1);
    double fewHeap = peakHeap(bench, few.input());
    double manyHeap = peakHeap(bench, many.input());
    return List.of(
        new Figure(
            "Ten times the events and distinct keys: time",
            Figure.text("%.1f×", times),
            "at most 11×",
            times <= 11),
        new Figure(
            "Ten times the events and distinct keys: live heap",
            Figure.text("%.2f× (%.0f against %.0f MiB)", manyHeap / fewHeap, manyHeap, fewHeap),
            "the same, within a fifth",
            manyHeap <= SAME_HEAP * fewHeap));
  }

  private static double peakHeap(Bench bench, Bench.Input input) throws Exception {
    try (Launched run = bench.run(input, HEAP)) {
      return LiveHeap.peakUntilCounted(run, input.events(), Duration.ofMillis(500));
    }
  }
}
