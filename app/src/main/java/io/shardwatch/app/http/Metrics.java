package io.shardwatch.app.http;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.shardwatch.app.monitor.Health;
import io.shardwatch.model.Labels;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertKind;
import io.shardwatch.model.alert.Expectation;
import io.shardwatch.model.alert.Finding;
import io.shardwatch.model.event.Operation;
import io.shardwatch.model.judge.Status;
import io.shardwatch.model.rules.KeyProfile;
import io.shardwatch.model.trend.Edge;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The Prometheus metrics. No key value is ever a label. */
public final class Metrics {
  private static final int RANKS = 5;

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Series series = new Series(registry);
  private final boolean partial;
  private final Supplier<Health> source;

  public Metrics(String cluster, boolean partial, Supplier<Health> source) {
    this.partial = partial;
    this.source = source;
    registry.config().commonTags("cluster", cluster);
  }

  public synchronized String scrape() {
    Health health = source.get();
    series.gauge(
        "shardwatch_state", "1 for the monitor's current state.", 1, "state", health.state());
    Status status = health.status();
    if (status != null) {
      addMonitor(health, status);
      addLoad(status);
      status.keys().forEach(this::addKey);
      status.firing().forEach(this::addAlert);
    }
    series.sweep();
    return registry.scrape();
  }

  private void addMonitor(Health health, Status status) {
    series.flag(
        "shardwatch_feed_stale",
        "1 when event time has stood still for a minute.",
        health.feedStale());
    series.flag(
        "shardwatch_catalog_stale",
        "1 when the catalog has not advanced for 30 s.",
        health.catalogStale());
    series.flag("shardwatch_partial", "1 when shard totals leave some namespaces out.", partial);
    series.gauge(
        "shardwatch_stream_lag_seconds",
        "From the last judged slice to the wall clock.",
        (double) health.lagSeconds());
    Status.Events events = status.events();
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
                    "outcome",
                    outcome));
    series.counter(
        "shardwatch_late_writes_total",
        "Writes that came after their slice was judged.",
        events.late());
  }

  private void addLoad(Status status) {
    status
        .writes()
        .forEach(
            (namespace, counts) ->
                counts
                    .byShard()
                    .forEach(
                        (shard, writes) -> {
                          for (Operation operation : Operation.values()) {
                            series.counter(
                                "shardwatch_writes_total",
                                "Writes, exactly.",
                                writes.count(operation),
                                "namespace",
                                namespace,
                                "shard",
                                shard,
                                "operation",
                                Labels.of(operation));
                          }
                        }));
    for (Status.ShardRate shard : status.shards()) {
      series.gauge(
          "shardwatch_shard_write_rate",
          "Writes per second over the shard window, in event time.",
          shard.rate(),
          "shard",
          shard.shard());
      series.gauge(
          "shardwatch_shard_peak_write_rate",
          "The highest write rate of the last 30 days.",
          shard.peak(),
          "shard",
          shard.shard());
      if (shard.capacity() != null) {
        series.gauge(
            "shardwatch_shard_capacity_write_rate",
            "The configured capacity.",
            shard.capacity(),
            "shard",
            shard.shard());
      }
      if (Double.isFinite(shard.hotLine())) {
        series.gauge(
            "shardwatch_shard_hot_write_rate",
            "The writes per second from which the shard is hot.",
            shard.hotLine(),
            "shard",
            shard.shard());
      }
    }
  }

  private void addKey(Status.Key key) {
    KeyProfile profile = key.profile();
    String namespace = key.namespace();
    series.gauge(
        "shardwatch_key_distinct_values",
        "Distinct key values written in the key window.",
        (double) profile.wholeKey().distinct(),
        "namespace",
        namespace);
    series.gauge(
        "shardwatch_key_direction",
        "1 for the direction of the whole key's inserts.",
        1,
        "namespace",
        namespace,
        "direction",
        Labels.of(key.direction()));
    Edge edge = profile.inserts().edge();
    series.gauge(
        "shardwatch_key_edge_ratio",
        "The share of inserts that follow the busiest edge.",
        edge == null ? 0 : edge.share(),
        "namespace",
        namespace);
    List<KeyProfile.TopValue> top = profile.wholeKey().top();
    for (int rank = 1; rank <= Math.min(RANKS, top.size()); rank++) {
      series.gauge(
          "shardwatch_key_top_value_ratio",
          "The share of writes that the key value of this rank takes.",
          top.get(rank - 1).share(),
          "namespace",
          namespace,
          "rank",
          Integer.toString(rank));
    }
  }

  private void addAlert(Alert alert) {
    Finding finding = alert.finding();
    series.gauge(
        "shardwatch_alert_firing",
        "1 while an alert fires.",
        1,
        "kind",
        Labels.of(alert.kind()),
        "severity",
        Labels.of(finding.severity()),
        "shard",
        requireNonNullElse(finding.shard(), ""),
        "namespace",
        requireNonNullElse(finding.namespace(), ""),
        "cause",
        finding.cause() == null ? "" : Labels.of(finding.cause()));
    Expectation expected = finding.expectation();
    if (expected != null && alert.kind() == AlertKind.HOT_SHARD_FORECAST) {
      series.gauge(
          "shardwatch_shard_hot_expected_timestamp_seconds",
          "When a firing forecast expects the shard to be hot.",
          (double) expected.at(),
          "shard",
          alert.subject());
    }
  }
}
