package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A monitor's processor time for what people ask of it most, beside a review that it must make. */
final class PageCosts {

  private static final int REQUESTS = 30;

  private PageCosts() {}

  /** The monitor must have caught up, since all of its processor time counts. */
  static List<Figure> measure(Bench bench, Launched run, int rounds) throws Exception {
    var reviewed = new AtomicInteger();
    List<Callable<Double>> sides =
        List.of(
            () -> millisFor(run, () -> reviewOf(reviewed.getAndIncrement())),
            () -> millisFor(run, () -> reviewOf(reviewed.get() - 1)),
            () -> millisFor(run, () -> List.of("/", "/api/series?metric=writes")));
    bench.note("Warming up");
    Rounds.run(bench, 1, sides);
    List<Rounds> millis = Rounds.run(bench, rounds, sides);
    return List.of(
        beside("There, the overview with its charts' data", millis.get(2), millis.get(0)),
        beside("There, a cached review", millis.get(1), millis.get(0)));
  }

  private static List<String> reviewOf(int collection) {
    return List.of("/api/review?ns=" + Workload.nameOf(collection));
  }

  private static Figure beside(String name, Rounds millis, Rounds made) {
    return Figure.share(name + ", against a new review: processor time", millis, made, " ms")
        .atMost(10);
  }

  /** The mean for one visit to the paths. */
  private static double millisFor(Launched run, Supplier<List<String>> paths) throws Exception {
    Duration before = spentBy(run);
    for (int i = 0; i < REQUESTS; i++) {
      for (String path : paths.get()) {
        run.get(path);
      }
    }
    return (double) spentBy(run).minus(before).toMillis() / REQUESTS;
  }

  private static Duration spentBy(Launched run) {
    return run.handle().info().totalCpuDuration().orElseThrow();
  }
}
