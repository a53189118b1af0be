package io.shardwatch.model.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A shelf in a map. */
class HeapShelf<V> implements Shelf<V> {
  private final Map<String, V> values = new HashMap<>();

  /** Apart from the values, since keys have long starts in common and are slow to compare. */
  private final NavigableSet<String> order = new TreeSet<>();

  @Override
  public @Nullable V get(String key) {
    return values.get(key);
  }

  @Override
  public void put(String key, V value) {
    if (values.put(key, value) == null) {
      order.add(key);
    }
  }

  @Override
  public void delete(String key) {
    if (values.remove(key) != null) {
      order.remove(key);
    }
  }

  @Override
  public List<String> keys(String prefix, int limit) {
    List<String> keys = new ArrayList<>();
    for (String key : order.tailSet(prefix)) {
      if (keys.size() == limit || !key.startsWith(prefix)) {
        break;
      }
      keys.add(key);
    }
    return keys;
  }
}
