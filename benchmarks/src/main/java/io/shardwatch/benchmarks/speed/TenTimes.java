package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import java.util.Collections;
import java.util.List;

/** Time and heap for ten times the events, each with a key of its own. */
final class TenTimes {
  private static final long EVENTS = 1_000_000;
  private static final String HEAP = "128m";

  /** Live heap moves by a few fetches from one sample to the next. */
  private static final double SAME_HEAP = 1.2;

  private TenTimes() {}

  static List<Figure> measure(Bench bench, int rounds) throws Exception {
    // At this rate even the few span enough slices to fill the store's cache, whose size is fixed.
    var workload = new Workload(10, 8, 1000, 10_000, Workload.Keys.ALL_DISTINCT);
    var few = new Race(bench, bench.fill("few", workload, EVENTS));
    var many = new Race(bench, bench.fill("many", workload, 10 * EVENTS));
    bench.note("Warming up");
    many.monitor();
    List<Double> rates = Rounds.medians(bench, rounds, List.of(few::monitor, many::monitor));
    double times = 10 * rates.get(0) / rates.get(1);
    List<Double> fewHeaps = heaps(bench, few.input());
    List<Double> manyHeaps = heaps(bench, many.input());
    // Not the peaks, since ten times the samples catch more buffers in flight.
    double fewHeap = Figure.median(fewHeaps);
    double manyHeap = Figure.median(manyHeaps);
    return List.of(
        new Figure(
            "Ten times the events and distinct keys: time",
            Figure.text("%.1f×", times),
            "at most 11×",
            times <= 11),
        new Figure(
            "Ten times the events and distinct keys: median live heap",
            Figure.text(
                "%.2f× (%.0f against %.0f MiB; peaks %.0f and %.0f)",
                manyHeap / fewHeap,
                manyHeap,
                fewHeap,
                Collections.max(manyHeaps),
                Collections.max(fewHeaps)),
            "the same, within a fifth",
            manyHeap <= SAME_HEAP * fewHeap));
  }

  private static List<Double> heaps(Bench bench, Bench.Input input) throws Exception {
    try (Launched run = bench.run(bench.newMonitor(input.workload()), input, HEAP, 1)) {
      return LiveHeap.whileCounting(run, input.events());
    }
  }
}
