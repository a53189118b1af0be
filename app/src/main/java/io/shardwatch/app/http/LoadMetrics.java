package io.shardwatch.app.http;

import io.shardwatch.model.Labels;
import io.shardwatch.model.Limits;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.evidence.KeyProfile;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.trend.Edge;
import io.shardwatch.model.facts.window.KeyStatus;
import io.shardwatch.model.mongo.event.Operation;
import io.shardwatch.model.summary.fold.ShardCounts;
import io.shardwatch.model.summary.fold.WriteCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The series about shards and collections.
 *
 * @param current false without a live feed. Rates and shares are then left out, so that a graph
 *     shows a hole and not a level line
 */
record LoadMetrics(Series series, Status status, boolean current, boolean withKeyValues) {
  private static final int RANKS = 5;

  void add() {
    List<String> existing =
        status.writes().keySet().stream()
            .filter(namespace -> !status.dropped().contains(namespace))
            .toList();
    Set<String> shown =
        existing.stream()
            .sorted(
                Comparator.<String>comparingLong(namespace -> recent(namespace).routed())
                    .thenComparingLong(namespace -> total(namespace).routed())
                    .reversed())
            .limit(Limits.SHOWN_COLLECTIONS)
            .collect(Collectors.toSet());
    series.gauge(
        "shardwatch_collections_omitted",
        "Collections with no series of their own, beyond the busiest "
            + Limits.SHOWN_COLLECTIONS
            + '.',
        existing.size() - shown.size());
    if (current) {
      addBytes(shown);
      new PolledMetrics(series, status.load().polled(), status.dropped()).add();
    }
    for (Status.ShardRate shard : status.shards()) {
      addShard(shard);
      shown.stream()
          .filter(namespace -> total(namespace).on(shard.shard()) > 0)
          .forEach(namespace -> addCollection(namespace, shard.shard()));
    }
    status.keys().stream()
        .filter(key -> current && shown.contains(key.namespace()))
        .forEach(this::addKey);
  }

  private void addBytes(Set<String> shown) {
    String help = "Bytes written per second over the shard window, in event time.";
    status
        .load()
        .byShard(Metric.WRITE_BYTES)
        .forEach(
            (shard, rate) ->
                series.gauge("shardwatch_shard_write_bytes_rate", help, rate, "shard", shard));
    for (String namespace : shown) {
      Map<String, Double> rates = status.load().byShard(Metric.WRITE_BYTES, namespace);
      for (Map.Entry<String, WriteCounts> written : total(namespace).byShard().entrySet()) {
        Double rate = rates.get(written.getKey());
        if (rate != null) {
          String[] labels = {"namespace", namespace, "shard", written.getKey()};
          series.gauge("shardwatch_collection_write_bytes_rate", help, rate, labels);
          series.counter(
              "shardwatch_written_bytes_total",
              "Bytes of inserted and replacing documents, and of the fields that updates set.",
              written.getValue().writtenBytes(),
              labels);
        }
      }
    }
  }

  private void addShard(Status.ShardRate shard) {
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
    if (current) {
      series.gauge(
          "shardwatch_shard_write_rate",
          "Writes per second over the shard window, in event time.",
          shard.rate(),
          "shard",
          shard.shard());
    }
    if (current && Double.isFinite(shard.hotLine())) {
      series.gauge(
          "shardwatch_shard_hot_write_rate",
          "The writes per second from which the shard is hot.",
          shard.hotLine(),
          "shard",
          shard.shard());
    }
  }

  private void addCollection(String namespace, String shard) {
    WriteCounts writes = total(namespace).byShard().getOrDefault(shard, WriteCounts.NONE);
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
    if (current) {
      series.gauge(
          "shardwatch_collection_write_rate",
          "Writes per second over the shard window, in event time.",
          status.recent().rateOf(namespace, shard),
          "namespace",
          namespace,
          "shard",
          shard);
    }
  }

  private void addKey(KeyStatus key) {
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
      KeyProfile.TopValue value = top.get(rank - 1);
      List<String> labels =
          new ArrayList<>(List.of("namespace", namespace, "rank", Integer.toString(rank)));
      if (withKeyValues) {
        labels.addAll(List.of("value", profile.pattern().describe(value.key())));
      }
      series.gauge(
          "shardwatch_key_top_value_ratio",
          "The share of writes that the key value of this rank takes.",
          value.share(),
          labels.toArray(String[]::new));
    }
  }

  private ShardCounts recent(String namespace) {
    return status.recent().byCollection().getOrDefault(namespace, ShardCounts.NONE);
  }

  private ShardCounts total(String namespace) {
    return status.writes().getOrDefault(namespace, ShardCounts.NONE);
  }
}
