package io.shardwatch.model.state;

import java.util.HashMap;
import java.util.Map;

/** Shelves for a run that needs no recovery. */
final class HeapShelves implements Shelves {
  private final Map<String, Shelf<?>> opened = new HashMap<>();

  @Override
  @SuppressWarnings("unchecked") // A name is always opened with the same type.
  public <V> Shelf<V> open(String name, Class<V> type) {
    return (Shelf<V>) opened.computeIfAbsent(name, key -> new HeapShelf<V>());
  }

  @Override
  public <V> Shelf<V> openMirrored(String name, Class<V> type) {
    return open(name, type);
  }
}
