package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.files.Recording;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The time that {@code replay} takes for the same writes over many collections and over few. */
final class ManyCollections {
  private static final long EVENTS = 500_000;
  private static final int RATE = 5_000;
  private static final int SHARDS = 4;
  private static final double MAX_RATIO = 1.3;

  private ManyCollections() {}

  static List<Figure> measure(Bench bench, int rounds) throws Exception {
    Path many = record(bench, 5000);
    Path few = record(bench, 10);
    List<Rounds> seconds =
        Rounds.run(bench, rounds, List.of(() -> replay(bench, many), () -> replay(bench, few)));
    return List.of(
        Figure.ratio(
                "`replay` of the same writes over 5,000 collections, against 10: time",
                seconds.get(0),
                seconds.get(1),
                " s")
            .atMost(MAX_RATIO));
  }

  private static Path record(Bench bench, int collections) throws IOException {
    return bench.record(
        new Workload(collections, SHARDS, SHARDS, RATE, Workload.Keys.EVEN), EVENTS);
  }

  /** In seconds, from the start of the process to its end. Fails unless it counts every event. */
  private static double replay(Bench bench, Path recording) throws Exception {
    double started = Bench.now();
    try (Launched replay =
        bench.launch(
            "-Xmx1g",
            "replay",
            Recording.eventsIn(recording),
            "--routing=" + Recording.routingIn(recording))) {
      Cli result = replay.result();
      if (!result.out().contains(Figure.text(" %,d counted", EVENTS))) {
        throw new IllegalStateException("replay did not count every event: " + result.err());
      }
      return Bench.now() - started;
    }
  }
}
