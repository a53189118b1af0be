package io.shardwatch.model.summary.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.mongo.key.BsonCursor;
import io.shardwatch.model.mongo.key.KeyValue;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.bson.BsonBinary;
import org.bson.BsonDateTime;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.types.ObjectId;

/** Reads what {@link Packer} wrote. Damaged bytes throw, and never ask for much heap. */
public final class Unpacker {
  private final List<String> words = new ArrayList<>();
  private final ByteBuffer in;

  public Unpacker(byte[] bytes) {
    in = ByteBuffer.wrap(bytes);
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public long signed() {
    long folded = number();
    return folded >>> 1 ^ -(folded & 1);
  }

  public long bits() {
    return in.getLong();
  }

  public byte[] bytes() {
    var value = new byte[count()];
    in.get(value);
    return value;
  }

  public int[] ints() {
    var values = new int[count()];
    in.asIntBuffer().get(values);
    in.position(in.position() + values.length * Integer.BYTES);
    return values;
  }

  public String word() {
    int index = (int) number();
    if (index == words.size()) {
      words.add(text());
    }
    return words.get(index);
  }

  public KeyValue key() {
    var fields = new BsonValue[count()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = field();
    }
    return KeyValue.of(fields);
  }

  /** A number, and then that many items. */
  public <T> List<T> list(Supplier<T> item) {
    int count = count();
    List<T> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(item.get());
    }
    return Collections.unmodifiableList(items);
  }

  private BsonValue field() {
    return switch (BsonType.findByValue((int) number())) {
      case INT32 -> new BsonInt32((int) signed());
      case INT64 -> new BsonInt64(bits());
      case DATE_TIME -> new BsonDateTime(bits());
      case STRING -> new BsonString(text());
      case OBJECT_ID -> new BsonObjectId(new ObjectId(in));
      case BINARY -> new BsonBinary((byte) number(), bytes());
      default -> {
        byte[] document = bytes();
        var only = new BsonCursor(document, 0, document.length);
        only.next();
        yield only.value();
      }
    };
  }

  private String text() {
    int length = count();
    var text = new String(in.array(), in.position(), length, UTF_8);
    in.position(in.position() + length);
    return text;
  }

  /** Of things that follow, each of which takes a byte or more. */
  public int count() {
    long count = number();
    if (count < 0 || count > in.remaining()) {
      throw new BufferUnderflowException();
    }
    return (int) count;
  }
}
