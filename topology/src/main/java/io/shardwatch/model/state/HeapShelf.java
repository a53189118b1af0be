package io.shardwatch.model.state;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A shelf in a sorted map. */
class HeapShelf<V> implements Shelf<V> {
  private final NavigableMap<String, V> values = new TreeMap<>();

  @Override
  public @Nullable V get(String key) {
    return values.get(key);
  }

  @Override
  public void put(String key, V value) {
    values.put(key, value);
  }

  @Override
  public void delete(String key) {
    values.remove(key);
  }

  @Override
  public List<String> keys(String prefix, int limit) {
    List<String> keys = new ArrayList<>();
    for (String key : values.tailMap(prefix).keySet()) {
      if (keys.size() == limit || !key.startsWith(prefix)) {
        break;
      }
      keys.add(key);
    }
    return keys;
  }
}
