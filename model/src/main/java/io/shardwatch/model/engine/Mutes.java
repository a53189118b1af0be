package io.shardwatch.model.engine;

import io.shardwatch.model.Sorting;
import io.shardwatch.model.rules.Mute;
import io.shardwatch.model.rules.forecast.LoadHistory;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The mutes that were given while the monitor ran. */
final class Mutes {

  /** For the timelines of past incidents, and for as far back as the forecasts look. */
  private static final long KEPT_SECONDS = Duration.ofDays(56).toSeconds();

  private static final int MAX_KEPT = 1000;

  private final Shelf<Mute> mutes;

  Mutes(Shelves shelves) {
    mutes = shelves.openMirrored("mute", Mute.class);
  }

  /** A mute that is known replaces itself. */
  void accept(Mute mute, long now) {
    mutes.put(mute.id(), mute);
    List<Mute> all = all();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).until() < (i >= MAX_KEPT ? now : now - KEPT_SECONDS)) {
        mutes.delete(all.get(i).id());
      }
    }
  }

  /** The last to end first. */
  List<Mute> all() {
    return Sorting.by(mutes.values(""), mute -> -mute.until());
  }

  LoadHistory unlearn(LoadHistory history) {
    LoadHistory kept = history;
    for (Mute mute : mutes.values("")) {
      kept = mute.unlearn(kept);
    }
    return kept;
  }

  <K> Map<K, LoadHistory> unlearn(Map<K, LoadHistory> histories) {
    histories.replaceAll((key, history) -> unlearn(history));
    return histories;
  }
}
