package io.shardwatch.model.rules.forecast;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Keeps each shard's {@link LongView} for as long as it holds. This changes no result. */
public final class LongViews {
  private record Key(String shard, Line line) {}

  private final Map<Key, LongView> views = new HashMap<>();

  public Pressure of(String shard, LoadHistory history, Line line) {
    LongView view =
        views.compute(
            new Key(shard, line),
            (key, known) ->
                known != null && known.isOf(history) ? known : new LongView(history, line));
    return new Pressure(history, line, view);
  }

  public void keepOnly(Set<String> shards) {
    views.keySet().removeIf(key -> !shards.contains(key.shard));
  }
}
