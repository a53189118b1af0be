package io.shardwatch.model.state;

import static java.util.Objects.requireNonNull;

/** Reads from the heap, and writes through to a durable shelf. */
final class MirroredShelf<V> extends HeapShelf<V> {
  private final Shelf<V> durable;

  MirroredShelf(Shelf<V> durable) {
    this.durable = durable;
    durable.keys("").forEach(key -> super.put(key, requireNonNull(durable.get(key))));
  }

  @Override
  public void put(String key, V value) {
    if (!value.equals(get(key))) {
      super.put(key, value);
      durable.put(key, value);
    }
  }

  @Override
  public void delete(String key) {
    if (get(key) != null) {
      super.delete(key);
      durable.delete(key);
    }
  }
}
