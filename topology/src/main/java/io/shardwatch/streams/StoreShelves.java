package io.shardwatch.streams;

import io.shardwatch.model.state.RecordFormat;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The model's shelves, as key ranges of one Streams store. */
record StoreShelves(KeyValueStore<String, byte[]> store) implements Shelves {

  @Override
  public <V> Shelf<V> open(String name, Class<V> type) {
    return new StoreShelf<>(store, name + '/', type);
  }

  private record StoreShelf<V>(KeyValueStore<String, byte[]> store, String name, Class<V> type)
      implements Shelf<V> {
    @Override
    public @Nullable V get(String key) {
      byte[] bytes = store.get(name + key);
      return bytes == null ? null : RecordFormat.read(bytes, type);
    }

    @Override
    public void put(String key, V value) {
      store.put(name + key, RecordFormat.write(value));
    }

    @Override
    public void delete(String key) {
      // Unlike delete, this does not read the old value first.
      store.put(name + key, null);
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
  }
}
