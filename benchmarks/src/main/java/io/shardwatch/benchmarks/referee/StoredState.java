package io.shardwatch.benchmarks.referee;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.store.StoredFormats;
import java.util.HashMap;
import java.util.Map;

/** State on the heap, which passes through its stored bytes only at a restart. */
final class StoredState implements Shelves {
  private final Shelves heap = Shelves.onHeap();
  private final Map<String, Class<?>> types = new HashMap<>();

  @Override
  public <V> Shelf<V> open(String name, Class<V> type) {
    types.put(name, type);
    return heap.open(name, type);
  }

  StoredState reopened() {
    var copy = new StoredState();
    types.forEach((name, type) -> copyTo(copy, name, type));
    return copy;
  }

  private <V> void copyTo(StoredState copy, String name, Class<V> type) {
    RecordFormat format = StoredFormats.ofShelf(name);
    Shelf<V> shelf = heap.open(name, type);
    for (String key : shelf.keys("")) {
      copy.open(name, type)
          .put(key, format.read(format.write(requireNonNull(shelf.get(key))), type));
    }
  }
}
