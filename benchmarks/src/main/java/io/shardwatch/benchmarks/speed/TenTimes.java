package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import java.time.Duration;
import java.util.List;

/** Time and heap for ten times the events, each with a key of its own. */
final class TenTimes {
  private static final long EVENTS = 1_000_000;
  private static final String HEAP = "-Xmx128m";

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
    List<Rounds> rates = Rounds.run(bench, rounds, List.of(few::monitor, many::monitor));
    List<Rounds> heaps =
        Rounds.run(
            bench,
            rounds,
            List.of(() -> heap(bench, few.input()), () -> heap(bench, many.input())));
    return List.of(
        Figure.of(
                "Ten times the events and distinct keys: time",
                rates.get(0).over(rates.get(1)).times(10),
                "%.1f×")
            .atMost(11),
        Figure.ratio(
                "Ten times the events and distinct keys: median live heap",
                heaps.get(1),
                heaps.get(0),
                " MiB")
            .atMost(SAME_HEAP));
  }

  /** The median, since ten times the samples would catch more buffers in flight at their peak. */
  private static double heap(Bench bench, Bench.Input input) throws Exception {
    try (Launched run =
        bench.run(
            Bench.OURS, bench.newMonitor(input.workload()), input, HEAP, Race.ON_ONE_THREAD)) {
      return new Rounds(LiveHeap.whileCounting(run, input.events(), Duration.ofMillis(500)))
          .median();
    }
  }
}
