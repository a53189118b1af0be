package io.shardwatch.model.mongo.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.BsonSerializationException;
import org.bson.BsonString;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.types.ObjectId;

/**
 * Steps through the fields of a BSON document in place. The driver's reader builds objects for what
 * it skips, which would cost more than all the rest of the fold. Damaged bytes throw.
 */
public final class BsonCursor {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final RecentTexts NAMES =
      new RecentTexts((bytes, from, to) -> new String(bytes, from, to - from, UTF_8));
  private static final int OBJECT_ID_BYTES = 12;
  private static final int EMPTY_DOCUMENT_BYTES = 5;

  private final byte[] bytes;

  /** Where the document's closing zero is. */
  private final int last;

  private BsonType type = BsonType.END_OF_DOCUMENT;
  private int nameStart;
  private int start;
  private int end;

  /** Before the first field of the document that fills the given bytes. */
  public BsonCursor(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    last = to - 1;
    end = from + Integer.BYTES;
    require(to - from >= EMPTY_DOCUMENT_BYTES && intAt(from) == to - from && bytes[last] == 0);
  }

  /** Moves to the next field, if there is one. */
  public boolean next() {
    if (end == last) {
      return false;
    }
    type = BsonType.findByValue(bytes[end]);
    nameStart = end + 1;
    start = afterZero(nameStart);
    end = start + valueLength();
    require(start <= end && end <= last);
    return true;
  }

  public boolean is(BsonType expected) {
    return type == expected;
  }

  public String name() {
    return NAMES.get(bytes, nameStart, start - 1);
  }

  /** Of the value, in bytes. */
  public int size() {
    return end - start;
  }

  /** Of a document or an array. */
  public BsonCursor fields() {
    require(type == BsonType.DOCUMENT || type == BsonType.ARRAY);
    return new BsonCursor(bytes, start, end);
  }

  public String text() {
    requireText();
    return new String(bytes, start + Integer.BYTES, size() - Integer.BYTES - 1, UTF_8);
  }

  /** Text that is one of a few. */
  public String word() {
    requireText();
    return NAMES.get(bytes, start + Integer.BYTES, end - 1);
  }

  /** What the cache makes of the value's bytes. */
  public String through(RecentTexts cache) {
    return cache.get(bytes, start, end);
  }

  public int int32() {
    return intAt(start);
  }

  /** Also the bits of a timestamp. */
  public long int64() {
    return (long) LONG.get(bytes, start);
  }

  /** From the data of a binary value. */
  public UUID uuid() {
    int data = start + Integer.BYTES + 1;
    require(end - data >= 2 * Long.BYTES);
    return new UUID(
        Long.reverseBytes((long) LONG.get(bytes, data)),
        Long.reverseBytes((long) LONG.get(bytes, data + Long.BYTES)));
  }

  /** Not read, and so not checked. */
  public RawBsonDocument rawDocument() {
    return new RawBsonDocument(bytes, start, size());
  }

  /** Read in full, with no tie to the bytes. */
  public BsonValue value() {
    return value(Limits.DEPTH);
  }

  /** The fields that are still to come, read in full. */
  public BsonDocument readDocument() {
    return readDocument(Limits.DEPTH);
  }

  private BsonValue value(int levelsLeft) {
    return switch (type) {
      case INT32 -> new BsonInt32(int32());
      case INT64 -> new BsonInt64(int64());
      case DATE_TIME -> new BsonDateTime(int64());
      case STRING -> new BsonString(text());
      case OBJECT_ID ->
          new BsonObjectId(new ObjectId(ByteBuffer.wrap(bytes, start, OBJECT_ID_BYTES)));
      case DOCUMENT -> fields().readDocument(levelsLeft);
      case ARRAY -> fields().readArray(levelsLeft);
      case JAVASCRIPT_WITH_SCOPE -> {
        // Its scope may nest too.
        int code = start + Integer.BYTES;
        new BsonCursor(bytes, code + Integer.BYTES + intAt(code), end).readDocument(levelsLeft);
        yield rareValue();
      }
      default -> rareValue();
    };
  }

  private BsonDocument readDocument(int levelsLeft) {
    var document = new BsonDocument(4);
    while (nextWithin(levelsLeft)) {
      document.put(name(), value(levelsLeft - 1));
    }
    return document;
  }

  private BsonArray readArray(int levelsLeft) {
    var array = new BsonArray();
    while (nextWithin(levelsLeft)) {
      array.add(value(levelsLeft - 1));
    }
    return array;
  }

  private boolean nextWithin(int levelsLeft) {
    if (levelsLeft == 0) {
      throw new BadInputException(Limits.TOO_DEEP);
    }
    return next();
  }

  /** Leaves it to the driver, as the only field of a document. */
  private BsonValue rareValue() {
    if (type == BsonType.BINARY
        && bytes[start + Integer.BYTES] != BsonBinarySubType.OLD_BINARY.getValue()) {
      return new BsonBinary(
          bytes[start + Integer.BYTES], Arrays.copyOfRange(bytes, start + Integer.BYTES + 1, end));
    }
    var document = new byte[EMPTY_DOCUMENT_BYTES + 2 + size()];
    ByteBuffer.wrap(document)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(document.length)
        .put((byte) type.getValue())
        .put((byte) 0)
        .put(bytes, start, size());
    return requireNonNull(BsonBytes.read(document).get(""));
  }

  private int valueLength() {
    return switch (type) {
      case NULL, UNDEFINED, MIN_KEY, MAX_KEY -> 0;
      case BOOLEAN -> 1;
      case INT32 -> Integer.BYTES;
      case INT64, DOUBLE, DATE_TIME, TIMESTAMP -> Long.BYTES;
      case OBJECT_ID -> OBJECT_ID_BYTES;
      case DECIMAL128 -> 2 * Long.BYTES;
      case DOCUMENT, ARRAY, JAVASCRIPT_WITH_SCOPE -> lengthOfAtLeast(EMPTY_DOCUMENT_BYTES);
      case STRING, SYMBOL, JAVASCRIPT -> Integer.BYTES + lengthOfAtLeast(1);
      case BINARY -> Integer.BYTES + 1 + lengthOfAtLeast(0);
      case DB_POINTER -> Integer.BYTES + lengthOfAtLeast(1) + OBJECT_ID_BYTES;
      case REGULAR_EXPRESSION -> afterZero(afterZero(start)) - start;
      case END_OF_DOCUMENT -> -1;
    };
  }

  private int lengthOfAtLeast(int least) {
    int length = intAt(start);
    require(length >= least);
    return length;
  }

  private int afterZero(int from) {
    int at = from;
    while (bytes[at] != 0) {
      at++;
    }
    return at + 1;
  }

  private int intAt(int at) {
    return (int) INT.get(bytes, at);
  }

  private void requireText() {
    require(type == BsonType.STRING && bytes[end - 1] == 0);
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new BsonSerializationException("damaged BSON");
    }
  }
}
