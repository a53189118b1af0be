package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/** A monitor's processor time for what people ask of it most, beside a review that it must make. */
final class PageCosts {

  private static final int REQUESTS = 30;

  private PageCosts() {}

  /** The monitor must have caught up, since all of its processor time counts. */
  static List<Figure> measure(Launched run) throws Exception {
    double made = millisFor(run, i -> List.of("/api/review?ns=" + Workload.nameOf(i)));
    double cached = millisFor(run, i -> List.of("/api/review?ns=" + Workload.nameOf(0)));
    double overview = millisFor(run, i -> List.of("/", "/api/series?metric=writes"));
    return List.of(
        beside("There, the overview with its charts' data", overview, made),
        beside("There, a cached review", cached, made));
  }

  private static Figure beside(String name, double millis, double made) {
    return Figure.share(
            name + ", against a new review: processor time",
            Rounds.once(millis),
            Rounds.once(made),
            " ms")
        .atMost(10);
  }

  /** The mean, after as many requests to warm up. */
  private static double millisFor(Launched run, IntFunction<List<String>> paths) throws Exception {
    Duration before = Duration.ZERO;
    for (int i = 0; i < 2 * REQUESTS; i++) {
      if (i == REQUESTS) {
        before = spentBy(run);
      }
      for (String path : paths.apply(i)) {
        run.get(path);
      }
    }
    return (double) spentBy(run).minus(before).toMillis() / REQUESTS;
  }

  private static Duration spentBy(Launched run) {
    return run.handle().info().totalCpuDuration().orElseThrow();
  }
}
