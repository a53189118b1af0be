package io.shardwatch.streams;

import static java.util.Objects.requireNonNull;

import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.store.StoredFormats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** The model's shelves, as key ranges of one Streams store. */
final class StoreShelves implements Shelves {
  private final SplitStore store;

  StoreShelves(ReadOnlyKeyValueStore<String, byte[]> store) {
    this.store = new SplitStore(store);
  }

  @Override
  public <V> Shelf<V> open(String name, Class<V> type) {
    return new StoreShelf<>(store, name + '/', StoredFormats.ofShelf(name), type);
  }

  /** A shelf's records as they are stored, by their keys. */
  Map<String, byte[]> bytesOn(String name) {
    Map<String, byte[]> records = new HashMap<>();
    for (String key : store.keys(name + '/', Integer.MAX_VALUE)) {
      records.put(key.substring(name.length() + 1), requireNonNull(store.get(key)));
    }
    return records;
  }

  private record StoreShelf<V>(SplitStore store, String name, RecordFormat format, Class<V> type)
      implements Shelf<V> {
    @Override
    public @Nullable V get(String key) {
      byte[] bytes = store.get(name + key);
      return bytes == null ? null : format.read(bytes, type);
    }

    @Override
    public void put(String key, V value) {
      store.put(name + key, format.write(value));
    }

    @Override
    public void delete(String key) {
      store.put(name + key, null);
    }

    @Override
    public List<String> keys(String prefix, int limit) {
      return store.keys(name + prefix, limit).stream()
          .map(key -> key.substring(name.length()))
          .toList();
    }
  }
}
