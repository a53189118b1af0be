package io.shardwatch.streams;

import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.store.RecordFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** The model's shelves, as key ranges of one Streams store. */
record StoreShelves(ReadOnlyKeyValueStore<String, byte[]> store) implements Shelves {
  @Override
  public <V> Shelf<V> open(String name, Class<V> type) {
    return new StoreShelf<>(store, name + '/', RecordFormat.ofShelf(name), type);
  }

  /** A shelf's records as they are stored, by their keys. */
  Map<String, byte[]> bytesOn(String name) {
    Map<String, byte[]> records = new HashMap<>();
    try (KeyValueIterator<String, byte[]> scan =
        store.prefixScan(name + '/', new StringSerializer())) {
      scan.forEachRemaining(
          record -> records.put(record.key.substring(name.length() + 1), record.value));
    }
    return records;
  }

  private record StoreShelf<V>(
      ReadOnlyKeyValueStore<String, byte[]> store, String name, RecordFormat format, Class<V> type)
      implements Shelf<V> {
    @Override
    public @Nullable V get(String key) {
      byte[] bytes = store.get(name + key);
      return bytes == null ? null : format.read(bytes, type);
    }

    @Override
    public void put(String key, V value) {
      writable().put(name + key, format.write(value));
    }

    @Override
    public void delete(String key) {
      // Unlike delete, this does not read the old value first.
      writable().put(name + key, null);
    }

    @Override
    public List<String> keys(String prefix, int limit) {
      List<String> keys = new ArrayList<>();
      try (KeyValueIterator<String, byte[]> scan =
          store.prefixScan(name + prefix, new StringSerializer())) {
        while (keys.size() < limit && scan.hasNext()) {
          keys.add(scan.next().key.substring(name.length()));
        }
      }
      return keys;
    }

    private KeyValueStore<String, byte[]> writable() {
      return (KeyValueStore<String, byte[]>) store;
    }
  }
}
