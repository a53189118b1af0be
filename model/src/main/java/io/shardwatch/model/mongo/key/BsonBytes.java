package io.shardwatch.model.mongo.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.BsonArray;
import org.bson.BsonBinaryReader;
import org.bson.BsonBinaryWriter;
import org.bson.BsonDocument;
import org.bson.BsonReader;
import org.bson.BsonValue;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.codecs.DecoderContext;
import org.bson.codecs.EncoderContext;
import org.bson.io.BasicOutputBuffer;

/** The wire form of BSON. */
public final class BsonBytes {
  private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();

  /** A document's length, then one element's type and its empty name. */
  private static final int BYTES_BEFORE_VALUE = 6;

  /** Its length, and the zero that ends it. */
  private static final int EMPTY_DOCUMENT_BYTES = Integer.BYTES + 1;

  private BsonBytes() {}

  public static byte[] of(BsonDocument document) {
    var buffer = new BasicOutputBuffer(128);
    CODEC.encode(new BsonBinaryWriter(buffer), document, EncoderContext.builder().build());
    return buffer.toByteArray();
  }

  /** The length of {@link #of}, at a fraction of its cost. */
  public static int lengthOf(BsonDocument document) {
    int length = EMPTY_DOCUMENT_BYTES;
    for (Map.Entry<String, BsonValue> field : document.entrySet()) {
      length += lengthOf(field.getKey(), field.getValue());
    }
    return length;
  }

  /** With its type, and the zero that ends its name. */
  private static int lengthOf(String name, BsonValue value) {
    int head = 2 + name.getBytes(UTF_8).length;
    if (value instanceof BsonArray array) {
      return head
          + EMPTY_DOCUMENT_BYTES
          + IntStream.range(0, array.size())
              .map(index -> lengthOf(Integer.toString(index), array.get(index)))
              .sum();
    }
    return head + (value instanceof BsonDocument nested ? lengthOf(nested) : ofValue(value).length);
  }

  /** The usual types bypass the driver's writer, which is slow to set up. */
  static byte[] ofValue(BsonValue value) {
    return switch (value.getBsonType()) {
      case INT32 -> buffer(Integer.BYTES).putInt(value.asInt32().getValue()).array();
      case INT64 -> buffer(Long.BYTES).putLong(value.asInt64().getValue()).array();
      case DATE_TIME -> buffer(Long.BYTES).putLong(value.asDateTime().getValue()).array();
      case DOUBLE -> buffer(Double.BYTES).putDouble(value.asDouble().getValue()).array();
      case BOOLEAN -> new byte[] {(byte) (value.asBoolean().getValue() ? 1 : 0)};
      case NULL -> new byte[0];
      case OBJECT_ID -> value.asObjectId().getValue().toByteArray();
      case STRING -> {
        byte[] text = value.asString().getValue().getBytes(UTF_8);
        yield buffer(Integer.BYTES + text.length + 1).putInt(text.length + 1).put(text).array();
      }
      default -> {
        byte[] document = of(new BsonDocument("", value));
        yield Arrays.copyOfRange(document, BYTES_BEFORE_VALUE, document.length - 1);
      }
    };
  }

  /** As a document whose names count from 0. */
  static byte[] ofValues(BsonValue[] values) {
    var encoded = new byte[values.length][];
    int length = EMPTY_DOCUMENT_BYTES;
    for (int i = 0; i < values.length; i++) {
      encoded[i] = ofValue(values[i]);
      length += 2 + Integer.toString(i).length() + encoded[i].length;
    }
    var document = new byte[length];
    ByteBuffer out = ByteBuffer.wrap(document).order(ByteOrder.LITTLE_ENDIAN).putInt(length);
    for (int i = 0; i < values.length; i++) {
      out.put((byte) values[i].getBsonType().getValue())
          .put(Integer.toString(i).getBytes(UTF_8))
          .put((byte) 0)
          .put(encoded[i]);
    }
    return document;
  }

  static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public static BsonDocument read(BsonReader reader) {
    return CODEC.decode(reader, DecoderContext.builder().build());
  }

  static BsonDocument read(byte[] bytes) {
    return read(new BsonBinaryReader(ByteBuffer.wrap(bytes)));
  }
}
