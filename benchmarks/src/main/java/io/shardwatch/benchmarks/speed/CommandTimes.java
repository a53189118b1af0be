package io.shardwatch.benchmarks.speed;

import io.shardwatch.app.files.Recording;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Load;
import io.shardwatch.app.testing.RealCluster;
import io.shardwatch.model.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.bson.Document;

/** How long a user waits for each command and page, once each, on a small and a large input. */
final class CommandTimes {
  private static final long SECONDS = 340;
  private static final Duration POLL = Duration.ofMillis(100);
  private static final String LISTENING = "--duration=10s";
  private static final String HOT = Workload.nameOf(0);
  private static final int FINDING = 3;

  private final Bench bench;
  private final String size;
  private final List<Figure> figures = new ArrayList<>();

  private CommandTimes(Bench bench, String size) {
    this.bench = bench;
    this.size = size;
  }

  static List<Figure> measure(Bench bench) throws Exception {
    var small = new CommandTimes(bench, "Small");
    var large = new CommandTimes(bench, "Large");
    small.withoutMongoDb(new Workload(10, 4, 20, 300, Workload.Keys.ONE_HOT));
    large.withoutMongoDb(new Workload(2000, 30, 100, 5000, Workload.Keys.FAULTY));
    small.onTheCluster(0, 3);
    large.onTheCluster(3, 100);
    return Stream.concat(small.figures.stream(), large.figures.stream()).toList();
  }

  private void withoutMongoDb(Workload workload) throws Exception {
    long events = SECONDS * workload.rate();
    Path recording = bench.record(workload, events);
    command(
        "review --events",
        "review",
        HOT,
        "--events=" + Recording.eventsIn(recording),
        "--routing=" + Recording.routingIn(recording));
    command(
        "review --scenario",
        "review",
        "billing.invoices",
        "--scenario=" + Cli.ROOT.resolve("docs/examples/invoices.yaml"),
        "--shards=" + workload.shards());

    Bench.Input input = bench.fill(size, workload, events);
    Topics topics = bench.newMonitor(workload);
    bench.addPolls(topics, input);
    try (Launched run = bench.run(Bench.OURS, topics, input, "")) {
      Bench.when(Duration.ofSeconds(2), () -> Scraped.counted(run) == events);
      pages(run);
      String monitor = "--monitor=" + run.url();
      command("review", "review", Workload.nameOf(3), monitor);
      command("plan", "plan", HOT, monitor);
      command("capacity", "capacity", monitor);
      command("capacity --add-shards", "capacity", "--add-shards=2", monitor);
      run.stop();
    }
    try (Launched again = bench.run(Bench.OURS, topics, input, "")) {
      time("a restart of `run`", () -> Bench.when(POLL, () -> Scraped.counted(again) == events));
    }
  }

  /** Before Java has seen any of them. */
  private void pages(Launched run) throws Exception {
    for (String path :
        List.of("/", "/incidents", "/collection?ns=" + HOT, "/tenants", "/capacity")) {
      time('`' + path + '`', () -> run.get(path));
    }
    String incident = run.json("/api/incidents").at("/0/id").asText();
    time("`/incident`", () -> run.get("/incident?id=" + incident));
  }

  /** Adds the collections with these numbers, of 1,000 documents each. */
  private void onTheCluster(int from, int to) throws Exception {
    RealCluster cluster = RealCluster.get();
    for (int i = from; i < to; i++) {
      cluster.admin("{shardCollection: 'timed.c%d', key: {k: 'hashed'}}", i);
      cluster.collection("timed.c" + i).insertMany(Load.documents(1000, k -> new Document("k", k)));
    }
    String uri = cluster.uri();
    command("check " + LISTENING, "check", uri, LISTENING);
    command(
        "review --mongodb-uri " + LISTENING,
        "review",
        "timed.c0",
        "--mongodb-uri=" + uri,
        LISTENING);
    for (String start : List.of("the first start", "a restart")) {
      try (Launched watch = bench.launch("", "watch", uri, "--port=0", "--data-dir=" + size)) {
        time(
            start + " of `watch`, until it is ready",
            () -> Bench.when(POLL, () -> watch.json("/health").path("ready").asBoolean()));
        watch.stop();
      }
    }
  }

  private void command(String name, Object... args) throws Exception {
    try (Launched command = bench.launch("", args)) {
      Cli result = time('`' + name + '`', command::result);
      if (result.status() != 0 && result.status() != FINDING) {
        throw new IllegalStateException(name + " failed: " + result.err());
      }
    }
  }

  private <T> T time(String name, Callable<T> wait) throws Exception {
    double started = Bench.now();
    T result = wait.call();
    Figure figure = Figure.of(size + ": " + name, Rounds.once(Bench.now() - started), "%.2f s");
    bench.note(figure.row());
    figures.add(figure);
    return result;
  }
}
