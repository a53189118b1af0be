package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What another process's heap holds after a full collection, in MiB. */
final class LiveHeap {
  private static final Pattern TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

  private LiveHeap() {}

  /** From the first counted event to the last. Also scrapes the metrics, as Prometheus would. */
  static List<Double> whileCounting(Launched run, long events, Duration every) {
    List<Double> heaps = new ArrayList<>();
    run.url();
    Bench.when(
        every,
        () -> {
          long counted = Scraped.counted(run);
          if (counted > 0) {
            heaps.add(of(run));
          }
          return counted == events;
        });
    return heaps;
  }

  /** Java skips the collection while native code holds an array, hence the lesser of two. */
  static double of(Launched run) throws IOException {
    return Math.min(sample(run), sample(run));
  }

  private static double sample(Launched run) throws IOException {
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
