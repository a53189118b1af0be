package io.shardwatch.benchmarks.speed;

import com.mongodb.client.MongoCollection;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.bson.Document;

/** What watching adds to the work of primaries, on shards that each have a secondary. */
final class PrimaryCost {
  /** About half of what the emulated cluster takes while watched, so that every side keeps pace. */
  private static final int RATE = 500;

  /**
   * Holds one checkpoint and one visit to the collection. The first of a {@code watch} also holds
   * its sample and its look at the oplog.
   */
  private static final Duration WINDOW = Duration.ofSeconds(60);

  private static final double MAX_RATIO = 1.05;
  private static final double PRECISION = 0.03;
  private static final int MIN_ROUNDS = 5;
  private static final int MAX_ROUNDS = 20;

  /**
   * A server outside the cluster, with a shard's inserts. Nothing watches it, so it shows by how
   * much the monitor and the secondaries slow every process on the same cores.
   */
  private static final String CONTROL = "control";

  /**
   * Processor time for each insert, in microseconds.
   *
   * @param began in seconds
   */
  private record Window(double began, double primaries, double control) {}

  /** A new monitor's first two windows, between two without one. */
  private record Round(Window before, Window start, Window steady, Window after) {
    /** Inserts cost more as the collection grows, so it is set against the line between the two. */
    double ratioOf(Window watched, ToDoubleFunction<Window> cost) {
      double along = (watched.began - before.began) / (after.began - before.began);
      return cost.applyAsDouble(watched)
          / ((1 - along) * cost.applyAsDouble(before) + along * cost.applyAsDouble(after));
    }
  }

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final Orders orders = new Orders("speed.replicated");
  private final MongoCollection<Document> unwatched;
  private final List<Round> rounds = new ArrayList<>();

  PrimaryCost(Bench bench) throws Exception {
    this.bench = bench;
    for (String shard : RealCluster.SHARDS) {
      cluster.addSecondary(shard);
      enlargeTheCacheOf(shard);
    }
    cluster.startOutsider(CONTROL, true);
    enlargeTheCacheOf(CONTROL);
    unwatched = cluster.client(CONTROL).getDatabase("speed").getCollection("orders");
    unwatched.createIndex(new Document("account", 1));
  }

  /** In the tests' small one, bursts of eviction cost more than all that is to be measured. */
  private void enlargeTheCacheOf(String server) {
    cluster.adminOn(server, "{setParameter: 1, wiredTigerEngineRuntimeConfig: 'cache_size=2G'}");
  }

  List<Figure> measure() throws Exception {
    ToDoubleFunction<Round> steady = round -> round.ratioOf(round.steady, Window::primaries);
    try (var load = new Load(this::insert)) {
      bench.note("Warming up");
      Thread.sleep(WINDOW.toMillis());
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
        figure(
            "The same in the first minute of `watch`",
            round -> round.ratioOf(round.start, Window::primaries)),
        figure(
            "An unwatched server on the same cores",
            round -> round.ratioOf(round.steady, Window::control)));
  }

  private Figure figure(String name, ToDoubleFunction<Round> ratio) {
    return Figure.of(name, each(ratio).interval(), "%.2f×");
  }

  private Rounds each(ToDoubleFunction<Round> ratio) {
    return new Rounds(rounds.stream().map(ratio::applyAsDouble).toList());
  }

  private void insert() {
    orders.insert(RATE);
    Orders.insert(unwatched, RATE / RealCluster.SHARDS.size());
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
    long control = cluster.processorMicros(CONTROL);
    Thread.sleep(WINDOW.toMillis());
    double inserts = (double) (orders.written() - written);
    return new Window(
        began,
        (primaryMicros() - primaries) / inserts,
        (cluster.processorMicros(CONTROL) - control) * RealCluster.SHARDS.size() / inserts);
  }

  private long primaryMicros() {
    return RealCluster.SHARDS.stream().mapToLong(cluster::processorMicros).sum();
  }
}
