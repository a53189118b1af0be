package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.forecast.LoadHistory;
import io.shardwatch.model.forecast.Tier;
import io.shardwatch.model.load.ShardLoad;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Each shard's load history and its peaks. A tier is stored on its own, and only when it changes.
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

  /** Adds the minute that ends now, forgets removed shards, and returns every history. */
  Map<String, LoadHistory> add(long now, boolean blind, List<ShardLoad> loads) {
    Map<String, LoadHistory> all = new HashMap<>();

    for (ShardLoad load : loads) {
      String shard = load.shard();
      LoadHistory after =
          blind
              ? historyOf(shard).withAHole(now)
              : historyOf(shard).plus(now, load.rate(), load.usualRate());
      store(shard, after);
      all.put(shard, after);
    }
    minutes.keys("").stream()
        .filter(shard -> !loads.isEmpty() && !all.containsKey(shard))
        .forEach(
            shard ->
                List.of(minutes, tenMinutes, twoHours, peaks)
                    .forEach(shelf -> shelf.delete(shard)));
    return all;
  }

  /** Marks a gap as a hole, since it would otherwise read as no load. */
  void bridge(long from, long until) {
    for (String shard : minutes.keys("")) {
      LoadHistory history = historyOf(shard);
      long first = Math.max(from, until - PEAK_DAYS * DAY) / LoadHistory.SAMPLE_SECONDS + 1;
      for (long minute = first; minute * LoadHistory.SAMPLE_SECONDS <= until; minute++) {
        history = history.withAHole(minute * LoadHistory.SAMPLE_SECONDS);
      }
      store(shard, history);
    }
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

  private LoadHistory historyOf(String shard) {
    LoadHistory empty = LoadHistory.EMPTY;
    return new LoadHistory(
        requireNonNullElse(minutes.get(shard), empty.minutes()),
        requireNonNullElse(tenMinutes.get(shard), empty.tenMinutes()),
        requireNonNullElse(twoHours.get(shard), empty.twoHours()));
  }

  private void store(String shard, LoadHistory history) {
    minutes.put(shard, history.minutes());
    tenMinutes.put(shard, history.tenMinutes());
    twoHours.put(shard, history.twoHours());
  }
}
