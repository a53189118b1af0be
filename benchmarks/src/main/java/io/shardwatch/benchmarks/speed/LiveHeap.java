package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.regex.Pattern;

/** What another process's heap holds after a full collection, in MiB. */
final class LiveHeap {
  private static final Pattern TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

  private LiveHeap() {}

  /** Also scrapes the metrics, as Prometheus would. */
  static double peakUntilCounted(Launched run, long events, Duration every) {
    var heaps = new DoubleSummaryStatistics();
    run.url();
    Bench.when(
        every,
        () -> {
          heaps.accept(of(run));
          return Scraped.counted(run) == events;
        });
    return heaps.getMax();
  }

  static double of(Launched run) throws IOException {
    String histogram =
        Program.run(
            Program.command(
                Path.of(System.getProperty("java.home"), "bin", "jcmd"),
                run.handle().pid(),
                "GC.class_histogram"));
    return Double.parseDouble(TOTAL.matcher(histogram).results().findFirst().orElseThrow().group(1))
        / (1 << 20);
  }
}
