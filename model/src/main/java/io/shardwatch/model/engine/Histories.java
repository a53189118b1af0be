package io.shardwatch.model.engine;

import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.mongo.routing.ClusterShape;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Each shard's history in each metric, and its peaks of writes. */
final class Histories {
  private static final long DAY = 86_400;
  private static final int PEAK_DAYS = 30;

  /** The highest rate of each day, by epoch day. */
  record Peaks(Map<Long, Double> byDay) {}

  private final HistoryShelf histories;
  private final Shelf<Peaks> peaks;

  Histories(Shelves shelves) {
    histories = new HistoryShelf(shelves, "history");
    peaks = shelves.openMirrored("peak", Peaks.class);
  }

  /** Adds the minute that ends now, and returns the metric's histories by shard. */
  Map<String, LoadHistory> add(long now, Metric metric, boolean blind, List<ShardHeat> shards) {
    Map<String, LoadHistory> all = new HashMap<>();
    for (ShardHeat heat : shards) {
      String key = keyOf(heat.shard(), metric);
      ShardLoad load = heat.loads().get(metric);
      LoadHistory before = histories.before(key, metric.isPolled(), now);
      LoadHistory after =
          blind || load == null
              ? before.withAHole(now)
              : before.plus(now, load.rate(), load.usualRate());
      if (metric == Metric.WRITES || !after.equals(LoadHistory.EMPTY)) {
        histories.put(key, after);
      }
      all.put(heat.shard(), after);
    }
    return all;
  }

  /** Forgets removed shards, unless none is known. */
  void keepOnly(ClusterShape shape) {
    for (String key : shape.shards().isEmpty() ? List.<String>of() : histories.keys()) {
      int end = key.indexOf('\0');
      if (shape.shard(end < 0 ? key : key.substring(0, end)).isEmpty()) {
        histories.delete(key);
        peaks.delete(key);
      }
    }
  }

  /** Writes are under the shard's name alone, where every release has kept them. */
  private static String keyOf(String shard, Metric metric) {
    return metric == Metric.WRITES ? shard : shard + '\0' + Labels.of(metric);
  }

  void bridge(long from, long until) {
    histories.bridge(from, until);
  }

  LoadHistory of(String shard, Metric metric) {
    return histories.get(keyOf(shard, metric));
  }

  void notePeak(ShardLoad load, long now) {
    Map<Long, Double> known = peaksOf(load.shard());
    long today = now / DAY;
    if (load.rate() > known.getOrDefault(today, -1.0)) {
      var byDay = new TreeMap<>(known);
      byDay.put(today, load.rate());
      peaks.put(load.shard(), new Peaks(byDay.tailMap(today - PEAK_DAYS)));
    }
  }

  /** The highest rate over one shard window in the last 30 days. */
  double peakOf(String shard) {
    return peaksOf(shard).values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
  }

  private Map<Long, Double> peaksOf(String shard) {
    Peaks known = peaks.get(shard);
    return known == null ? Map.of() : known.byDay;
  }
}
