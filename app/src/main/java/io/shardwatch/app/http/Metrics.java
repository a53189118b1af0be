package io.shardwatch.app.http;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.shardwatch.app.query.Deliveries;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;
import io.shardwatch.explain.AlertJson;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.explain.Notification;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.window.EventCounts;
import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.Episode;
import io.shardwatch.model.plan.Advice;
import io.shardwatch.model.rules.AlertKind;
import io.shardwatch.model.rules.Finding;
import io.shardwatch.model.rules.forecast.Expectation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.streams.KafkaStreams;

/** The Prometheus metrics, worked out anew for each scrape. */
public final class Metrics implements AutoCloseable {
  private static final long TEXT_SECONDS = 600;

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Cache<List<?>, String> texts =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(TEXT_SECONDS)).build();
  private final Series series;
  private final ProcessMetrics process;
  private final View view;
  private final boolean withKeyValues;

  public Metrics(View view, boolean withKeyValues) {
    this.view = view;
    this.withKeyValues = withKeyValues;
    registry.config().commonTags("cluster", view.cluster());
    process = new ProcessMetrics(registry);
    series = new Series(view.cluster());
    registry.getPrometheusRegistry().register(series);
  }

  public AutoCloseable follow(KafkaStreams streams) {
    return process.follow(streams);
  }

  public synchronized String scrape() {
    Health health = view.health();
    series.gauge(
        "shardwatch_state", "1 for the monitor's current state.", 1, "state", health.state());
    Status status = health.status();
    if (status != null) {
      // Alert rules keep this label, and make their links from it.
      String[] link = {"monitor_url", view.links().base()};
      addMonitor(health, status, link);
      status.firing().forEach(alert -> addAlert(alert, status.time(), link));
      for (Episode episode : health.isCurrent() ? status.activity() : List.<Episode>of()) {
        series.gauge(
            "shardwatch_activity",
            "1 while a migration, index build or reshard runs, and just after.",
            1,
            "namespace",
            episode.namespace(),
            "kind",
            Labels.of(episode.kind()),
            "state",
            Labels.of(episode.failures() > 0 ? Activity.Phase.FAILED : episode.phase()));
      }
      view.deliveries().ifPresent(deliveries -> addWebhook(deliveries, link));
      new LoadMetrics(series, status, health.isCurrent(), withKeyValues).add();
      if (health.isCurrent()) {
        new ClusterMetrics(series, status).add();
      }
    }
    return registry.scrape();
  }

  private void addMonitor(Health health, Status status, String... link) {
    series.gauge(
        "shardwatch_event_time_timestamp_seconds",
        "The end of the last judged slice.",
        (double) status.time(),
        link);
    series.flag(
        "shardwatch_feed_stale",
        "1 when event time has stood still for a minute.",
        health.feedStale(),
        link);
    for (String shard : health.silentShards()) {
      series.gauge(
          "shardwatch_shard_silent",
          "1 while mongos reaches no primary of the shard.",
          1,
          with(link, "shard", shard));
    }
    series.flag(
        "shardwatch_catalog_stale",
        "1 when the catalog has not advanced for 30 s.",
        health.catalogStale(),
        link);
    series.flag(
        "shardwatch_partial",
        "1 when shard totals leave some namespaces out.",
        view.scope().isPartial());
    series.gauge(
        "shardwatch_stream_lag_seconds",
        "From the last judged slice to the wall clock.",
        (double) health.lagSeconds(),
        link);
    series.counter(
        "shardwatch_feed_gaps_total",
        "Stretches of time whose events were lost.",
        status.gaps().count(),
        link);
    series.gauge(
        "shardwatch_feed_gap_end_timestamp_seconds",
        "When the last gap ended; 0 if there was none.",
        (double) status.gaps().lastUntil(),
        link);
    EventCounts events = status.events();
    Map.of(
            "counted",
            events.counted(),
            "unrouted",
            events.unrouted(),
            "duplicate",
            events.skipped().duplicates(),
            "rejected",
            events.skipped().rejected(),
            "ignored",
            events.skipped().ignored())
        .forEach(
            (outcome, count) ->
                series.counter(
                    "shardwatch_events_total",
                    "Change events read, by outcome.",
                    count,
                    with(link, "outcome", outcome)));
    series.counter(
        "shardwatch_untracked_writes_total",
        "Writes to collections over the limit, counted for their shards only.",
        status.untrackedWrites());
    series.counter(
        "shardwatch_late_writes_total",
        "Writes that came after their slice was judged.",
        events.late());
  }

  private void addWebhook(Deliveries deliveries, String... link) {
    Map.of(
            "delivered",
            deliveries.delivered(),
            "failed",
            deliveries.failed(),
            "set_aside",
            deliveries.setAside())
        .forEach(
            (outcome, count) ->
                series.counter(
                    "shardwatch_webhook_attempts_total",
                    "Attempts to send an alert, by outcome.",
                    count,
                    with(link, "outcome", outcome)));
    series.gauge(
        "shardwatch_webhook_waiting_alerts",
        "Alerts not yet delivered.",
        deliveries.waiting(),
        link);
  }

  private void addAlert(Alert alert, long time, String... link) {
    Finding finding = alert.finding();
    String[] labels = {
      "kind",
      Labels.of(alert.kind()),
      "severity",
      Labels.of(finding.severity()),
      "shard",
      requireNonNullElse(finding.symptom().shard(), ""),
      "namespace",
      finding.namespace(),
      "cause",
      finding.cause() == null ? "" : Labels.of(finding.cause().kind())
    };
    if (alert.kind() == AlertKind.ROUTER_OVERLOAD) {
      labels = with(labels, "router", alert.subject());
    }
    series.gauge("shardwatch_alert_firing", "1 while an alert fires.", 1, labels);
    series.gauge(
        "shardwatch_alert_seen_timestamp_seconds",
        "The latest event time at which the alert was firing.",
        (double) time,
        with(link, labels));
    // A series of its own, since a further label would make the two above other series.
    String[] placed =
        with(
            with(link, labels),
            "incident",
            alert.incident(),
            "metric",
            finding.symptom().measured());
    series.gauge(
        "shardwatch_incident_alert_seen_timestamp_seconds",
        "The latest event time at which the alert was firing as part of the incident.",
        (double) time,
        placed);
    series.gauge(
        "shardwatch_alert_info",
        "1, with the alert in words for a notification.",
        1,
        with(placed, "text", textOf(alert, placed, time)));
    Expectation expected = finding.symptom().expectation();
    // A forecast that is clearing expects nothing.
    if (expected != null
        && finding.measure() == null
        && alert.kind() == AlertKind.HOT_SHARD_FORECAST) {
      series.gauge(
          "shardwatch_shard_hot_expected_timestamp_seconds",
          "When a firing forecast expects the shard to be hot.",
          (double) expected.at(),
          "shard",
          alert.subject());
    }
  }

  /**
   * Each text is a new series, so it stays for ten minutes unless the alert or its plan changes.
   */
  private String textOf(Alert alert, String[] labels, long time) {
    Advice advice = alert.advice();
    return texts.get(
        List.of(
            List.of(labels),
            advice == null ? "" : advice.plan().cure() + " " + advice.progress(),
            time / TEXT_SECONDS),
        any ->
            "As of %s UTC: %s"
                .formatted(
                    Instant.ofEpochSecond(alert.at()).toString().substring(11, 16),
                    Notification.sentencesOf(
                        AlertJson.of(alert, view.cluster(), KeyValues.hidden()))));
  }

  private static String[] with(String[] labels, String... more) {
    return Stream.concat(Stream.of(labels), Stream.of(more)).toArray(String[]::new);
  }

  @Override
  public void close() {
    process.close();
  }
}
