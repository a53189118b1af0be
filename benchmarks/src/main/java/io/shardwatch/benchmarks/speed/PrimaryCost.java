package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** What watching adds to the work of primaries, on shards that each have a secondary. */
final class PrimaryCost {
  /** About half of what the emulated cluster takes while watched, so that every side keeps pace. */
  private static final int RATE = 500;

  /**
   * MongoDB's time between checkpoints, which also holds one visit to the collection. The first of
   * a {@code watch} also holds its sample and its look at the oplog.
   */
  private static final Duration WINDOW = Duration.ofSeconds(60);

  private static final double MAX_RATIO = 1.05;
  private static final double PRECISION = 0.03;
  private static final int MIN_ROUNDS = 5;
  private static final int MAX_ROUNDS = 20;

  /**
   * @param began in seconds
   * @param cost the primaries' processor time for each insert, in microseconds
   */
  private record Window(double began, double cost) {}

  /** A new monitor's first two windows, between two without one. */
  private record Round(Window before, Window start, Window steady, Window after) {
    /** Inserts cost more as the collection grows, so it is set against the line between the two. */
    double ratioOf(Window watched) {
      double along = (watched.began - before.began) / (after.began - before.began);
      return watched.cost / ((1 - along) * before.cost + along * after.cost);
    }
  }

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final Orders orders = new Orders("speed.replicated");
  private final List<String> members = new ArrayList<>();
  private final List<Round> rounds = new ArrayList<>();

  PrimaryCost(Bench bench) throws Exception {
    this.bench = bench;
    for (String shard : RealCluster.SHARDS) {
      cluster.addSecondary(shard);
      members.addAll(List.of(shard, RealCluster.secondaryOf(shard)));
    }
    // One checkpoint or burst of eviction costs more than all that is to be measured. So each
    // window takes exactly one checkpoint itself, and the caches are too large to fill.
    onEveryMember("{setParameter: 1, syncdelay: 3600}");
    onEveryMember("{setParameter: 1, wiredTigerEngineRuntimeConfig: 'cache_size=40G'}");
  }

  List<Figure> measure() throws Exception {
    ToDoubleFunction<Round> steady = round -> round.ratioOf(round.steady);
    try (var load = new Load(() -> orders.insert(RATE))) {
      bench.note("Warming up");
      window();
      Window before = window();
      while (rounds.size() < MIN_ROUNDS
          || (each(steady).margin() > PRECISION && rounds.size() < MAX_ROUNDS)) {
        Round round = roundAfter(before);
        rounds.add(round);
        bench.note(round + ": " + each(steady).values());
        before = round.after;
      }
    }
    return List.of(
        figure(
                "A primary's processor time for an insert, watched against unwatched: the mean's"
                    + " 95% interval",
                steady)
            .with(rounds.size() + " rounds")
            .atMost(MAX_RATIO),
        figure("The same in the first minute of `watch`", round -> round.ratioOf(round.start)));
  }

  private Figure figure(String name, ToDoubleFunction<Round> ratio) {
    return Figure.of(name, each(ratio).interval(), "%.2f×");
  }

  private Rounds each(ToDoubleFunction<Round> ratio) {
    return new Rounds(rounds.stream().map(ratio::applyAsDouble).toList());
  }

  /** A new monitor has no backlog. */
  private Round roundAfter(Window before) throws Exception {
    try (Launched watch =
        bench.launch("", "watch", cluster.uri(), "--port=0", "--data-dir=round" + rounds.size())) {
      watch.url();
      Window start = window();
      long counted = Scraped.counted(watch);
      Window steady = window();
      if (Scraped.counted(watch) - counted < RATE * WINDOW.toSeconds() / 2) {
        throw new IllegalStateException("the monitor did not keep up:\n" + watch.err());
      }
      watch.stop();
      return new Round(before, start, steady, window());
    }
  }

  private Window window() throws InterruptedException {
    double began = Bench.now();
    long written = orders.written();
    long primaries = primaryMicros();
    onEveryMember("{fsync: 1}");
    TimeUnit.MILLISECONDS.sleep(WINDOW.toMillis() - (long) (1000 * (Bench.now() - began)));
    double inserts = (double) (orders.written() - written);
    return new Window(began, (primaryMicros() - primaries) / inserts);
  }

  private void onEveryMember(String command) {
    members.forEach(member -> cluster.adminOn(member, command));
  }

  private long primaryMicros() {
    return RealCluster.SHARDS.stream().mapToLong(cluster::processorMicros).sum();
  }
}
