package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.rules.forecast.Tier;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.List;

/** Histories by key. Each tier is stored on its own, and only when it changes. */
final class HistoryShelf {
  /** A longer gap leaves no more holes than this, to bound the work. */
  private static final long MAX_HOLE_SECONDS = Duration.ofDays(30).toSeconds();

  private final Shelf<Tier> minutes;
  private final Shelf<Tier> tenMinutes;
  private final Shelf<Tier> twoHours;

  HistoryShelf(Shelves shelves, String name) {
    minutes = shelves.openMirrored(name + "-1m", Tier.class);
    tenMinutes = shelves.openMirrored(name + "-10m", Tier.class);
    twoHours = shelves.openMirrored(name + "-2h", Tier.class);
  }

  List<String> keys() {
    return minutes.keys("");
  }

  LoadHistory get(String key) {
    LoadHistory empty = LoadHistory.EMPTY;
    return new LoadHistory(
        requireNonNullElse(minutes.get(key), empty.minutes()),
        requireNonNullElse(tenMinutes.get(key), empty.tenMinutes()),
        requireNonNullElse(twoHours.get(key), empty.twoHours()));
  }

  /** The history, ready for the minute that ends now. */
  LoadHistory before(String key, boolean polled, long now) {
    LoadHistory history = get(key);
    // The judge skips minutes without load. Whether polls came in them is not known.
    return polled
        ? withHoles(history, history.minutes().end(), now - LoadHistory.SAMPLE_SECONDS)
        : history;
  }

  void put(String key, LoadHistory history) {
    minutes.put(key, history.minutes());
    tenMinutes.put(key, history.tenMinutes());
    twoHours.put(key, history.twoHours());
  }

  void delete(String key) {
    List.of(minutes, tenMinutes, twoHours).forEach(shelf -> shelf.delete(key));
  }

  /** Marks a gap as a hole, since it would otherwise read as no load. */
  void bridge(long from, long until) {
    keys().forEach(key -> put(key, withHoles(get(key), from, until)));
  }

  private static LoadHistory withHoles(LoadHistory history, long from, long until) {
    LoadHistory holed = history;
    long first = Math.max(from, until - MAX_HOLE_SECONDS) / LoadHistory.SAMPLE_SECONDS + 1;
    for (long minute = first;
        holed.minutes().end() > 0 && minute * LoadHistory.SAMPLE_SECONDS <= until;
        minute++) {
      holed = holed.withAHole(minute * LoadHistory.SAMPLE_SECONDS);
    }
    return holed;
  }
}
