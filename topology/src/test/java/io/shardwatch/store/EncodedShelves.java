package io.shardwatch.store;

import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Shelves that hold their records as bytes, as the Streams store does. */
public final class EncodedShelves implements Shelves {
  /** By the shelf's name, a slash and the key. */
  final NavigableMap<String, byte[]> records = new TreeMap<>();

  final Map<String, Class<?>> opened = new TreeMap<>();

  @Override
  public <V> Shelf<V> open(String name, Class<V> type) {
    opened.put(name, type);
    RecordFormat format = StoredFormats.ofShelf(name);
    String start = name + '/';
    return new Shelf<>() {
      @Override
      public V get(String key) {
        byte[] bytes = records.get(start + key);
        return bytes == null ? null : format.read(bytes, type);
      }

      @Override
      public void put(String key, V value) {
        records.put(start + key, format.write(value));
      }

      @Override
      public void delete(String key) {
        records.remove(start + key);
      }

      @Override
      public List<String> keys(String prefix, int limit) {
        return records.tailMap(start + prefix).keySet().stream()
            .takeWhile(key -> key.startsWith(start + prefix))
            .limit(limit)
            .map(key -> key.substring(start.length()))
            .toList();
      }
    };
  }
}
