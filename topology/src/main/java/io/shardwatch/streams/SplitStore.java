package io.shardwatch.streams;

import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.key.Fingerprints;
import io.shardwatch.model.state.RecordFormat;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Keeps values of any size in a store whose changelog takes only records under 1 MB. A large value
 * is stored as parts, and its own key holds a zero, their number and their checksum.
 */
final class SplitStore {
  /** No shelf has this name. */
  private static final String PARTS = "part/";

  private final ReadOnlyKeyValueStore<String, byte[]> store;

  /** So that a write need not read the old value to learn whether that had parts. */
  private @Nullable NavigableSet<String> partKeys;

  SplitStore(ReadOnlyKeyValueStore<String, byte[]> store) {
    this.store = store;
  }

  byte @Nullable [] get(String key) {
    byte[] stored = store.get(key);
    // A whole value starts with its version, which is at least 1.
    if (stored == null || stored.length == 0 || stored[0] != 0) {
      return stored;
    }
    ByteBuffer head = ByteBuffer.wrap(stored).position(1);
    int parts = head.getInt();
    long checksum = head.getLong();
    var whole = new ByteArrayOutputStream();
    for (int i = 0; i < parts; i++) {
      byte[] part = store.get(partKey(key, checksum, i));
      if (part == null) {
        throw new InvalidStateStoreException("a large record is being replaced");
      }
      whole.writeBytes(part);
    }
    return whole.toByteArray();
  }

  /**
   * @param value null to delete it
   */
  void put(String key, byte @Nullable [] value) {
    if (partKeys == null) {
      partKeys = new TreeSet<>(keys(PARTS, Integer.MAX_VALUE));
    }
    if (!partKeys.isEmpty()) {
      Set<String> old = partKeys.subSet(partsOf(key), partsOf(key) + Character.MAX_VALUE);
      old.forEach(part -> write(part, null));
      old.clear();
    }
    write(
        key,
        value == null || value.length <= Limits.RECORD_BYTES ? value : split(key, value, partKeys));
  }

  /** The first keys that start with the prefix, in order. */
  List<String> keys(String prefix, int limit) {
    List<String> keys = new ArrayList<>();
    try (KeyValueIterator<String, byte[]> scan = store.prefixScan(prefix, new StringSerializer())) {
      while (keys.size() < limit && scan.hasNext()) {
        keys.add(scan.next().key);
      }
    }
    return keys;
  }

  /** Writes the parts, and returns what stands for them. */
  private byte[] split(String key, byte[] value, Set<String> written) {
    var checksum = new CRC32();
    checksum.update(value);
    int parts = 0;
    for (byte[] piece : RecordFormat.inPieces(value)) {
      String part = partKey(key, checksum.getValue(), parts++);
      write(part, piece);
      written.add(part);
    }
    return ByteBuffer.allocate(1 + Integer.BYTES + Long.BYTES)
        .put((byte) 0)
        .putInt(parts)
        .putLong(checksum.getValue())
        .array();
  }

  /** Unlike {@code delete}, a null does not read the old value first. */
  private void write(String key, byte @Nullable [] bytes) {
    ((KeyValueStore<String, byte[]>) store).put(key, bytes);
  }

  /** With the checksum, a reader on another thread never joins the parts of two values. */
  private static String partKey(String key, long checksum, int index) {
    return partsOf(key) + checksum + '/' + index;
  }

  private static String partsOf(String key) {
    return PARTS + Long.toHexString(Fingerprints.of(key)) + '/';
  }
}
