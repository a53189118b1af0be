package io.shardwatch.app.testing;

import io.shardwatch.app.http.HttpServer;
import io.shardwatch.app.http.Metrics;
import io.shardwatch.app.query.Health;
import io.shardwatch.explain.ReviewJson;
import io.shardwatch.model.Slices;
import io.shardwatch.model.engine.ArchivingJudge;
import io.shardwatch.model.engine.Silence;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.engine.review.Reviewer;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.simulation.Scenario;
import io.shardwatch.simulation.Simulation;
import io.shardwatch.simulation.Story;
import io.shardwatch.streams.Links;
import io.shardwatch.streams.StoredJudge;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** The real fold, judge and web server on the heap, with time in a test's hands. */
public final class StagedMonitor extends FixedView implements AutoCloseable {

  private final Catalog catalog;
  private final Scope scope;
  private final Shelves shelves = Shelves.onHeap();
  private final ArchivingJudge judge;
  private final Fold fold;
  private final Metrics metrics = new Metrics(this, false);
  private final HttpServer server;
  private long offset;
  private volatile long silentSeconds;

  public StagedMonitor(Catalog catalog, Scope scope, String token) {
    this.catalog = catalog;
    this.scope = scope;
    judge =
        new ArchivingJudge(
            RuleSettings.DEFAULT, catalog, scope, Silence.MAY_BE_A_GAP, shelves, alert -> {});
    fold = new Fold("staged", catalog, scope, Shelves.onHeap(), judge::accept);
    server =
        new HttpServer(
            new HttpServer.Address(InetAddress.getLoopbackAddress(), 0, token, null, false),
            this,
            metrics);
  }

  /** Has played the whole scenario, and shows its end. */
  public static StagedMonitor after(Scenario scenario, String token) {
    long start = 1_800_000_000;
    var simulation = new Simulation(scenario, start, 1);
    var monitor = new StagedMonitor(simulation.catalog(), Scope.ALL, token);
    LongStream.range(start, start + scenario.duration().toSeconds())
        .forEach(second -> monitor.play(simulation.writesAt(second), second + 1));
    monitor.showLatest();
    return monitor;
  }

  public String url() {
    return server.url();
  }

  public synchronized void play(Story story, long until) {
    while (story.time() < until) {
      Story.Second second = story.next(() -> judge.status().firing());
      second.applyTo(catalog);
      play(second.writes(), story.time());
    }
    show(judge.status());
  }

  /** Those of one second, which ends at the given time. */
  public synchronized void play(List<FeedRecord.Write> writes, long until) {
    writes.forEach(write -> fold.accept(write, offset++));
    if (until % Slices.SECONDS == 0) {
      fold.drain();
      judge(List.of(), until);
    }
  }

  /** Without showing the result. */
  public synchronized void judge(List<? extends Summary> summaries, long until) {
    summaries.forEach(judge::accept);
    boolean busy = true;
    while (busy) {
      busy =
          judge.saveNextReview(brief -> ReviewJson.of(Reviewer.review(brief)).toString())
              || judge.advance(until);
    }
  }

  public synchronized void showLatest() {
    show(judge.status());
  }

  /** With 0, the feed is back. */
  public void silentFor(long seconds) {
    silentSeconds = seconds;
  }

  @Override
  public synchronized Health health() {
    Status status = super.health().status();
    return new Health(
        status, true, true, silentSeconds > 0, false, Math.max(4, silentSeconds), List.of());
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public Links links() {
    return new Links(url());
  }

  @Override
  public synchronized void send(Summary review) {
    judge.accept(review);
  }

  @Override
  public synchronized <T> T ask(Function<StoredJudge, T> read) {
    return read.apply(new StoredJudge(() -> shelves, RuleSettings.DEFAULT, scope, catalog));
  }

  @Override
  public void close() {
    server.close();
    metrics.close();
  }
}
