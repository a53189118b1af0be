package io.shardwatch.model.mongo.key;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * The values of a shard key's fields, or of a prefix of them, in MongoDB's order.
 *
 * <p>A shorter value compares as if padded with MinKey. That is how a refine pads chunk bounds, so
 * bounds from before and after one are equal.
 */
public final class KeyValue implements Comparable<KeyValue> {
  public static final KeyValue LOWEST = new KeyValue(new BsonValue[0]);
  private static final BsonValue PADDING = new BsonMinKey();

  private final BsonValue[] fields;

  KeyValue(BsonValue[] fields) {
    this.fields = fields;
  }

  public static KeyValue of(BsonValue... fields) {
    return new KeyValue(fields.clone());
  }

  /** From a chunk or zone bound, whose fields are in key order. */
  public static KeyValue ofBound(BsonDocument bound) {
    return new KeyValue(bound.values().toArray(BsonValue[]::new));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static KeyValue fromBytes(byte[] bson) {
    List<BsonValue> values = new ArrayList<>(2);
    for (var field = new BsonCursor(bson, 0, bson.length); field.next(); ) {
      values.add(field.value());
    }
    return new KeyValue(values.toArray(BsonValue[]::new));
  }

  @JsonValue
  byte[] toBytes() {
    return BsonBytes.ofValues(fields);
  }

  /** With nested values read in full, and so checked. They may still be raw bytes of an event. */
  public KeyValue checked() {
    for (BsonValue field : fields) {
      if (field.isDocument() || field.isArray() || field.isJavaScriptWithScope()) {
        return fromBytes(toBytes());
      }
    }
    return this;
  }

  public int size() {
    return fields.length;
  }

  public BsonValue field(int index) {
    return index < fields.length ? fields[index] : PADDING;
  }

  public KeyValue prefix(int length) {
    return length >= fields.length ? this : new KeyValue(Arrays.copyOf(fields, length));
  }

  public KeyValue append(BsonValue value) {
    BsonValue[] longer = Arrays.copyOf(fields, fields.length + 1);
    longer[fields.length] = value;
    return new KeyValue(longer);
  }

  public KeyValue concat(KeyValue more) {
    BsonValue[] longer = Arrays.copyOf(fields, fields.length + more.size());
    System.arraycopy(more.fields, 0, longer, fields.length, more.size());
    return new KeyValue(longer);
  }

  public KeyValue with(int index, BsonValue value) {
    BsonValue[] changed = fields.clone();
    changed[index] = value;
    return new KeyValue(changed);
  }

  /** How many leading fields equal the other's. */
  public int sharedFields(KeyValue other) {
    int shared = 0;
    while (shared < fields.length && BsonOrder.compare(fields[shared], other.field(shared)) == 0) {
      shared++;
    }
    return shared;
  }

  /** Whether this is the upper bound of a collection's last chunk. */
  public boolean isHighest() {
    return field(0) instanceof BsonMaxKey
        && Arrays.stream(fields).allMatch(field -> field instanceof BsonMaxKey);
  }

  /** Identifies the first {@code length} fields. */
  public long fingerprint(int length) {
    int end = Math.min(length, fields.length);
    while (end > 0 && fields[end - 1] instanceof BsonMinKey) {
      end--;
    }
    long fingerprint = 0;
    for (int i = 0; i < end; i++) {
      fingerprint = Fingerprints.combine(fingerprint, Fingerprints.of(fields[i]));
    }
    return fingerprint;
  }

  public long fingerprint() {
    return fingerprint(fields.length);
  }

  @Override
  public int compareTo(KeyValue other) {
    for (int i = 0; i < Math.max(fields.length, other.fields.length); i++) {
      int order = BsonOrder.compare(field(i), other.field(i));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyValue value && compareTo(value) == 0;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(fingerprint());
  }

  @Override
  public String toString() {
    return Arrays.toString(fields);
  }
}
