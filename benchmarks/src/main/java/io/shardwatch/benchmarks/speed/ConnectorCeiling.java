package io.shardwatch.benchmarks.speed;

import com.mongodb.ConnectionString;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.connectors.ChangePipeline;
import io.shardwatch.model.mongo.event.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bson.RawBsonDocument;

/** The most events that one connector carries, with all of {@code watch} on the same cores. */
final class ConnectorCeiling {
  private static final int RECORDED = 30_000;
  private static final long EVENTS = 1_500_000;
  private static final int TARGET = 50_000;
  private static final String BARE_DRIVER = "bare-driver";

  /** As the official connector names itself in its handshake. */
  private static final String CONNECTOR = "mongo-kafka";

  private final Bench bench;
  private final RealCluster cluster = RealCluster.get();
  private final List<RawBsonDocument> recorded = record();
  private final Playback toWatch = new Playback(recorded);
  private final Playback toDriver = new Playback(recorded);
  private double latestCount;

  ConnectorCeiling(Bench bench) throws Exception {
    this.bench = bench;
  }

  List<Figure> measure(int rounds) throws Exception {
    String mongos = new ConnectionString(cluster.uri()).getHosts().get(0);
    try (var standIn =
        new StandIn(new ServerAddress(mongos), Map.of(CONNECTOR, toWatch, BARE_DRIVER, toDriver))) {
      String uri = cluster.uri().replace(mongos, standIn.address());
      try (Launched watch = bench.launch("", "watch", uri, "--port=0");
          MongoClient driver = MongoClients.create(uri + "/?appName=" + BARE_DRIVER)) {
        watch.eventually(120, () -> watch.json("/api/status"));
        List<Callable<Double>> trials = List.of(() -> rateOf(watch), () -> rateOf(driver));
        bench.note("Warming up");
        Rounds.run(bench, 1, trials);
        latestCount = 0;
        List<Rounds> rates = Rounds.run(bench, rounds, trials);
        return List.of(
            Figure.of("One connector in `watch` on a stand-in", rates.get(0), "%,.0f/s")
                .atLeast(TARGET),
            Figure.share("The same, against a bare driver", rates.get(0), rates.get(1), "/s"),
            Figure.of(
                    "There, from the last event until all are counted",
                    Rounds.once(latestCount),
                    "%.1f s")
                .atMost(20));
      }
    }
  }

  /** Real replies to the connector's own pipeline. */
  private List<RawBsonDocument> record() throws Exception {
    var orders = new Orders("speed.recorded");
    try (var stream =
        cluster
            .client()
            .watch(ChangePipeline.of(Scope.ALL))
            .showExpandedEvents(true)
            .withDocumentClass(RawBsonDocument.class)
            .cursor()) {
      orders.write(RECORDED);
      return Stream.generate(stream::next).limit(RECORDED).toList();
    }
  }

  private double rateOf(Launched watch) throws Exception {
    double seconds = toWatch.play(EVENTS).get(10, TimeUnit.MINUTES);
    double played = Bench.now();
    double counted =
        Bench.when(Duration.ofMillis(500), () -> Scraped.counted(watch) == toWatch.sent());
    latestCount = Math.max(latestCount, counted - played);
    return EVENTS / seconds;
  }

  private double rateOf(MongoClient driver) {
    try (var stream =
        driver.watch().batchSize(5000).withDocumentClass(RawBsonDocument.class).cursor()) {
      CompletableFuture<Double> seconds = toDriver.play(EVENTS);
      while (!seconds.isDone()) {
        stream.tryNext();
      }
      return EVENTS / seconds.join();
    }
  }
}
