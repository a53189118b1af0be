package io.shardwatch.model.summary.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.KeyValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Writes values one after another, without names, for {@link Unpacker} to read in that order. */
public final class Packer {
  private static final int MAX_NUMBER_BYTES = 10;
  private static final int OBJECT_ID_BYTES = 12;

  private final Map<String, Integer> words = new HashMap<>();
  private ByteBuffer out;

  public Packer(int expectedBytes) {
    out = ByteBuffer.allocate(expectedBytes);
  }

  /** Seven bits a byte, so that a small one is short. A negative one takes ten bytes. */
  public Packer number(long value) {
    byte[] bytes = roomFor(MAX_NUMBER_BYTES).array();
    int at = out.position();
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes[at++] = (byte) (rest | 0x80);
    }
    bytes[at] = (byte) rest;
    out.position(at + 1);
    return this;
  }

  /** Short if it is near zero on either side. */
  public Packer signed(long value) {
    return number(value << 1 ^ value >> 63);
  }

  public Packer bits(long value) {
    roomFor(Long.BYTES).putLong(value);
    return this;
  }

  public Packer bytes(byte[] value) {
    number(value.length).roomFor(value.length).put(value);
    return this;
  }

  public Packer ints(int[] values) {
    int length = values.length * Integer.BYTES;
    number(values.length).roomFor(length).asIntBuffer().put(values);
    out.position(out.position() + length);
    return this;
  }

  /** Text that is one of a few, and so is spelled out only the first time. */
  public Packer word(String text) {
    Integer known = words.get(text);
    if (known != null) {
      return number(known);
    }
    number(words.size());
    words.put(text, words.size());
    return bytes(text.getBytes(UTF_8));
  }

  public Packer key(KeyValue key) {
    number(key.size());
    for (int i = 0; i < key.size(); i++) {
      field(key.field(i));
    }
    return this;
  }

  public int size() {
    return out.position();
  }

  public byte[] toBytes() {
    return Arrays.copyOf(out.array(), out.position());
  }

  private void field(BsonValue value) {
    number(value.getBsonType().getValue());
    switch (value.getBsonType()) {
      case INT32 -> signed(value.asInt32().getValue());
      case INT64 -> bits(value.asInt64().getValue());
      case DATE_TIME -> bits(value.asDateTime().getValue());
      case STRING -> bytes(value.asString().getValue().getBytes(UTF_8));
      case OBJECT_ID -> value.asObjectId().getValue().putToByteBuffer(roomFor(OBJECT_ID_BYTES));
      case BINARY -> number(value.asBinary().getType() & 0xFF).bytes(value.asBinary().getData());
      default -> bytes(BsonBytes.of(new BsonDocument("", value)));
    }
  }

  private ByteBuffer roomFor(int length) {
    if (out.remaining() < length) {
      out = ByteBuffer.allocate(2 * out.capacity() + length).put(out.flip());
    }
    return out;
  }
}
