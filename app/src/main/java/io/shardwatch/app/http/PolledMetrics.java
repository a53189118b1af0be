package io.shardwatch.app.http;

import io.shardwatch.model.Limits;
import io.shardwatch.model.facts.load.Effort;
import io.shardwatch.model.facts.load.PolledLoad;
import java.util.Set;

/**
 * The series about reads and operation time. What is unknown has none.
 *
 * @param dropped the collections that no longer exist, though the window's polls still name them
 */
record PolledMetrics(Series series, PolledLoad polled, Set<String> dropped) {
  void add() {
    series.flag(
        "shardwatch_load_poller_up",
        "1 while polls of reads and operation time arrive.",
        polled.pollerUp());
    if (polled.byShard().isEmpty()) {
      return;
    }
    series.gauge(
        "shardwatch_load_unmeasured_collections",
        "Collections that the polled rates leave out so far.",
        polled.unmeasured());
    polled.byShard().forEach((shard, effort) -> add("shard", effort, "shard", shard));
    for (String namespace :
        polled.busiestFirst().stream()
            .filter(this::exists)
            .limit(Limits.SHOWN_COLLECTIONS)
            .toList()) {
      polled.byShard(namespace).forEach((shard, effort) -> addCollection(namespace, shard, effort));
    }
  }

  /** A time-series collection may have taken the name, with no change event to say so. */
  private boolean exists(String namespace) {
    return !dropped.contains(namespace) || polled.timeSeries().contains(namespace);
  }

  private void addCollection(String namespace, String shard, Effort effort) {
    String[] labels = {"namespace", namespace, "shard", shard};
    add("collection", effort, labels);
    if (polled.timeSeries().contains(namespace)) {
      series.gauge(
          "shardwatch_collection_time_series_write_rate",
          "Write operations per second on a time-series collection, over the shard window.",
          effort.writes(),
          labels);
    }
  }

  private void add(String level, Effort effort, String... labels) {
    String prefix = "shardwatch_" + level;
    series.gauge(
        prefix + "_read_rate",
        "Read operations per second over the shard window.",
        effort.reads(),
        labels);
    series.gauge(
        prefix + "_operation_rate",
        "Read and write operations per second over the shard window.",
        effort.operations(),
        labels);
    series.gauge(
        prefix + "_busy_time_rate",
        "Seconds of reads and writes per second over the shard window.",
        effort.busyTime(),
        labels);
  }
}
