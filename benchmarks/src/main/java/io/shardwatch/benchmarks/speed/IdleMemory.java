package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Program;
import io.shardwatch.app.testing.RealCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What {@code watch} holds, with its default settings, on a cluster that takes no writes. */
final class IdleMemory {
  private static final Duration IDLE = Duration.ofMinutes(3);

  /** As often as Prometheus usually scrapes. */
  private static final Duration EVERY = Duration.ofSeconds(15);

  private static final int MAX_MEGABYTES = 500;

  private IdleMemory() {}

  static List<Figure> measure(Bench bench) throws Exception {
    try (Launched watch = bench.launch("", "watch", RealCluster.get().uri(), "--port=0")) {
      watch.eventually(120, () -> watch.json("/api/status"));
      double most = 0;
      for (int i = 0; i < IDLE.dividedBy(EVERY); i++) {
        Thread.sleep(EVERY.toMillis());
        watch.get("/metrics");
        most = Math.max(most, residentMegabytes(watch));
      }
      return List.of(
          Figure.of("Resident memory of an idle `watch`", Rounds.once(most), "%.0f MB")
              .atMost(MAX_MEGABYTES));
    }
  }

  private static double residentMegabytes(Launched watch) throws IOException {
    String kibibytes = Program.run(Program.command("ps", "-o", "rss=", "-p", watch.handle().pid()));
    return Long.parseLong(kibibytes.strip()) * 1024 / 1e6;
  }
}
