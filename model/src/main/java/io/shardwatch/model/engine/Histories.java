package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Labels;
import io.shardwatch.model.facts.load.Metric;
import io.shardwatch.model.facts.load.ShardHeat;
import io.shardwatch.model.facts.load.ShardLoad;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.Tier;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each shard's history in each metric, and its peaks of writes. A tier is stored on its own, and
 * only when it changes.
 */
final class Histories {
  private static final long DAY = 86_400;
  private static final int PEAK_DAYS = 30;

  /** The highest rate of each day, by epoch day. */
  record Peaks(Map<Long, Double> byDay) {}

  private final Shelf<Tier> minutes;
  private final Shelf<Tier> tenMinutes;
  private final Shelf<Tier> twoHours;
  private final Shelf<Peaks> peaks;

  Histories(Shelves shelves) {
    minutes = shelves.openMirrored("history-1m", Tier.class);
    tenMinutes = shelves.openMirrored("history-10m", Tier.class);
    twoHours = shelves.openMirrored("history-2h", Tier.class);
    peaks = shelves.openMirrored("peak", Peaks.class);
  }

  /** Adds the minute that ends now, and returns the metric's histories by shard. */
  Map<String, LoadHistory> add(long now, Metric metric, boolean blind, List<ShardHeat> shards) {
    Map<String, LoadHistory> all = new HashMap<>();
    for (ShardHeat heat : shards) {
      String key = keyOf(heat.shard(), metric);
      ShardLoad load = heat.loads().get(metric);
      LoadHistory before = historyOf(key);
      // The judge skips minutes without load. Whether polls came in them is not known.
      if (metric.isPolled()) {
        before = withHoles(before, before.minutes().end(), now - LoadHistory.SAMPLE_SECONDS);
      }
      LoadHistory after =
          blind || load == null
              ? before.withAHole(now)
              : before.plus(now, load.rate(), load.usualRate());
      if (metric == Metric.WRITES || !after.equals(LoadHistory.EMPTY)) {
        store(key, after);
      }
      all.put(heat.shard(), after);
    }
    return all;
  }

  /** Forgets removed shards, unless none is known. */
  void keepOnly(List<ShardHeat> shards) {
    Set<String> kept =
        shards.stream()
            .flatMap(heat -> Stream.of(Metric.values()).map(metric -> keyOf(heat.shard(), metric)))
            .collect(Collectors.toSet());
    minutes.keys("").stream()
        .filter(key -> !kept.isEmpty() && !kept.contains(key))
        .forEach(
            key ->
                List.of(minutes, tenMinutes, twoHours, peaks).forEach(shelf -> shelf.delete(key)));
  }

  /** Writes are under the shard's name alone, where every release has kept them. */
  private static String keyOf(String shard, Metric metric) {
    return metric == Metric.WRITES ? shard : shard + '\0' + Labels.of(metric);
  }

  /** Marks a gap as a hole, since it would otherwise read as no load. */
  void bridge(long from, long until) {
    for (String key : minutes.keys("")) {
      store(key, withHoles(historyOf(key), from, until));
    }
  }

  private static LoadHistory withHoles(LoadHistory history, long from, long until) {
    LoadHistory holed = history;
    long first = Math.max(from, until - PEAK_DAYS * DAY) / LoadHistory.SAMPLE_SECONDS + 1;
    for (long minute = first;
        holed.minutes().end() > 0 && minute * LoadHistory.SAMPLE_SECONDS <= until;
        minute++) {
      holed = holed.withAHole(minute * LoadHistory.SAMPLE_SECONDS);
    }
    return holed;
  }

  LoadHistory of(String shard, Metric metric) {
    return historyOf(keyOf(shard, metric));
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

  private LoadHistory historyOf(String key) {
    LoadHistory empty = LoadHistory.EMPTY;
    return new LoadHistory(
        requireNonNullElse(minutes.get(key), empty.minutes()),
        requireNonNullElse(tenMinutes.get(key), empty.tenMinutes()),
        requireNonNullElse(twoHours.get(key), empty.twoHours()));
  }

  private void store(String key, LoadHistory history) {
    minutes.put(key, history.minutes());
    tenMinutes.put(key, history.tenMinutes());
    twoHours.put(key, history.twoHours());
  }
}
