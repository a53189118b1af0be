package io.shardwatch.app.monitor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.http.HttpServer;
import io.shardwatch.app.http.Metrics;
import io.shardwatch.app.kafka.KafkaAccess;
import io.shardwatch.app.kafka.TopicTails;
import io.shardwatch.app.notify.Notifier;
import io.shardwatch.app.notify.Webhook;
import io.shardwatch.app.output.Terminal;
import io.shardwatch.app.query.Deliveries;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;
import io.shardwatch.app.support.DataDirectory;
import io.shardwatch.app.support.Failure;
import io.shardwatch.app.support.StopSignal;
import io.shardwatch.model.Topics;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.store.StoredFormats;
import io.shardwatch.streams.Feeds;
import io.shardwatch.streams.Links;
import io.shardwatch.streams.MonitorConfig;
import io.shardwatch.streams.PublishedAlert;
import io.shardwatch.streams.StoredJudge;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * What {@code demo}, {@code watch} and {@code run} share: serve, judge and report until stopped.
 */
public final class Monitor implements View, AutoCloseable {

  /** Where the monitor shows and sends what it finds. */
  public record Outputs(HttpServer.Address address, @Nullable Webhook webhook) {}

  private static final Duration TICK = Duration.ofSeconds(1);
  private static final int TICKS_PER_STATUS_LINE = 10;

  /**
   * A producer limits a record before it is compressed, and a broker after. Reviews shrink well.
   */
  private static final Map<String, String> LARGE_RECORD =
      Map.of(
          ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
          Integer.toString(8 << 20),
          ProducerConfig.COMPRESSION_TYPE_CONFIG,
          "zstd");

  private final Topics topics;
  private final Scope scope;
  private final RuleSettings rules;
  private final Terminal terminal;
  private final StatusBoard board = new StatusBoard(Clock.systemUTC(), this::showStillFiring);
  private final @Nullable Webhook webhook;
  private final Metrics metrics;
  private final HttpServer http;
  private volatile @Nullable Notifier notifier;
  private volatile @Nullable AlertFeed alerts;
  private volatile @Nullable Follower follower;
  private volatile @Nullable KafkaAccess brokers;

  /** Takes the port at once, so that a busy one is reported before anything slow starts. */
  public Monitor(
      Topics topics, Scope scope, RuleSettings rules, Outputs outputs, Terminal terminal) {
    this.topics = topics;
    this.scope = scope;
    this.rules = rules;
    this.terminal = terminal;
    webhook = outputs.webhook;
    metrics = new Metrics(this, outputs.address.keyValuesInMetrics());
    http = new HttpServer(outputs.address, this, metrics);
  }

  public void run(KafkaAccess kafka, Feeds feeds, Duration history, DataDirectory data)
      throws Exception {
    terminal.note(
        "Serving " + http.url() + "/ with /metrics, /health and /api/alerts. Ctrl-C stops.");
    try (var tails = new TopicTails(kafka)) {
      CatalogWait.untilCurrent(tails, topics, InstantSource.system(), terminal);
    }
    var config = new MonitorConfig(topics, feeds, scope, rules, links(), history);
    try (var feed = new AlertFeed(kafka, topics.alerts(), terminal::alert);
        var topology =
            new RunningTopology(kafka, config, data.resolve(DataDirectory.STREAMS), board);
        var streamsMetrics = metrics.follow(topology.streams());
        var sender =
            webhook == null ? null : new Notifier(webhook, kafka, topics, links(), board::health)) {
      alerts = feed;
      brokers = kafka;
      notifier = sender;
      var copy = new Follower(topology.stored(), board);
      follower = copy;
      StopSignal stop = StopSignal.install();
      Health shown = board.health();
      for (int tick = 1; stop.pause(TICK); tick++) {
        data.requireRoom();
        topology.requireRunning();
        copy.follow();
        if (tick % TICKS_PER_STATUS_LINE == 0) {
          Health latest = board.health();
          terminal.status(shown, latest);
          shown = latest;
        }
      }
      terminal.note("Stopping.");
    }
  }

  private void showStillFiring(Status restored) {
    for (Alert alert : restored.firing()) {
      PublishedAlert published = PublishedAlert.of(alert, topics.cluster(), links());
      List.of(published.whole(), published.discreet())
          .forEach(json -> json.put("change", "still firing"));
      terminal.alert(published);
    }
  }

  @Override
  public String cluster() {
    return topics.cluster();
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public <T> T ask(Function<StoredJudge, T> read) {
    Follower copy = follower;
    if (copy == null) {
      throw new Failure(STARTING);
    }
    return copy.ask(read);
  }

  @Override
  public void send(Summary summary) {
    KafkaAccess kafka = brokers;
    if (kafka == null) {
      throw new Failure(STARTING);
    }
    kafka.with(LARGE_RECORD).sendNow(topics.summaries(), StoredFormats.SUMMARY.write(summary));
  }

  @Override
  public Health verdicts() {
    Follower copy = follower;
    return copy == null ? board.health() : copy.verdicts();
  }

  @Override
  public Links links() {
    return new Links(http.externalUrl());
  }

  @Override
  public Health health() {
    return board.health();
  }

  @Override
  public Optional<Deliveries> deliveries() {
    return Optional.ofNullable(notifier).map(Notifier::deliveries);
  }

  @Override
  public Optional<List<ObjectNode>> alertHistory() {
    return Optional.ofNullable(alerts).flatMap(AlertFeed::history);
  }

  @Override
  public void close() {
    http.close();
    metrics.close();
  }
}
