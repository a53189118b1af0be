package io.shardwatch.app.http;

import io.shardwatch.model.Labels;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.facts.load.RouterLoad;
import io.shardwatch.model.facts.load.Routers;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.model.rules.forecast.Headroom;
import org.jspecify.annotations.Nullable;

/** The series about the whole cluster's limits and its routers. What is unknown has none. */
record ClusterMetrics(Series series, Status status) {

  void add() {
    for (Headroom room : status.headroom()) {
      String[] limit = {"limit", Labels.of(room.resource())};
      Double peak = room.peak();
      Expectation full = room.full();
      add(
          "shardwatch_cluster_fullness_ratio",
          "The day's peak, or the disk space in use, as a share of all shards' limit.",
          peak == null ? null : Double.valueOf(peak / room.capacity()),
          limit);
      add(
          "shardwatch_cluster_full_timestamp_seconds",
          "When a balanced cluster is expected to reach the limit.",
          full == null ? null : Long.valueOf(full.at()),
          limit);
      add(
          "shardwatch_cluster_shards_to_add",
          "How many more shards give six months' room.",
          room.shardsToAdd(),
          limit);
    }
    Routers routers = status.load().polled().routers();
    for (RouterLoad router : routers.watched()) {
      String[] host = {"router", router.host()};
      add(
          "shardwatch_router_connections",
          "Open connections to a mongos.",
          router.connections(),
          host);
      add(
          "shardwatch_router_connection_limit",
          "The most that it accepts.",
          router.connectionLimit(),
          host);
      add(
          "shardwatch_router_operation_rate",
          "Finds, aggregations and writes per second through a mongos.",
          router.operations(),
          host);
      add(
          "shardwatch_router_scatter_ratio",
          "The share of its queries, updates and deletes on sharded collections that go to all"
              + " shards.",
          router.scatterShare(),
          host);
    }
    add(
        "shardwatch_routers_unwatched",
        "Running routers that are not polled.",
        routers.watched().isEmpty() ? null : Integer.valueOf(routers.unwatched().size()));
  }

  private void add(String name, String help, @Nullable Number value, String... labels) {
    if (value != null) {
      series.gauge(name, help, value.doubleValue(), labels);
    }
  }
}
