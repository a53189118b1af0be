package io.shardwatch.model.mongo.key;

import java.nio.ByteBuffer;
import java.util.List;
import org.bson.BsonValue;

/** A long for each value, such that a value that sorts later never has a lower one. */
public final class CoarseRank {
  private static final int CONTENT_BYTES = 7;
  private static final int CONTENT_BITS = CONTENT_BYTES * Byte.SIZE;
  private static final long HIGHEST = (1L << CONTENT_BITS) - 1;
  private static final char FIRST_BEYOND_ASCII = 0x80;

  private CoarseRank() {}

  /**
   * @param sharedText a start that most texts have, and that would so tell them nothing apart
   */
  public static long of(BsonValue value, String sharedText) {
    long content =
        switch (value.getBsonType()) {
          case INT32, INT64, DOUBLE -> ofNumber(value.asNumber().doubleValue());
          case DECIMAL128 -> ofNumber(value.asDecimal128().getValue().doubleValue());
          case DATE_TIME -> ofNumber((double) value.asDateTime().getValue());
          case STRING, SYMBOL -> ofText(BsonOrder.text(value), sharedText);
          case OBJECT_ID ->
              ByteBuffer.wrap(value.asObjectId().getValue().toByteArray()).getLong() >>> Byte.SIZE;
          default -> 0;
        };
    return (long) BsonOrder.typeRank(value) << CONTENT_BITS | content;
  }

  /** The ASCII start that all the texts among the values have. */
  public static String sharedText(List<BsonValue> values) {
    String shared = null;
    for (BsonValue value : values) {
      if (value.isString() && (shared == null || !BsonOrder.text(value).startsWith(shared))) {
        String text = BsonOrder.text(value);
        shared = sharedStart(shared == null ? text : shared, text);
      }
    }
    return shared == null ? "" : shared;
  }

  private static String sharedStart(String a, String b) {
    int length = 0;
    while (length < a.length()
        && a.charAt(length) < FIRST_BEYOND_ASCII
        && b.regionMatches(length, a, length, 1)) {
      length++;
    }
    return a.substring(0, length);
  }

  private static long ofNumber(double number) {
    // Adding zero turns -0.0 into 0.0.
    long bits = Double.doubleToRawLongBits(number + 0.0);
    return Double.isNaN(number) ? 0 : (bits ^ (bits >> 63 | Long.MIN_VALUE)) >>> Byte.SIZE;
  }

  private static long ofText(String text, String shared) {
    if (!text.startsWith(shared)) {
      return text.compareTo(shared) < 0 ? 0 : HIGHEST;
    }
    long content = 0;
    int digit = 0;
    for (int i = shared.length(); i < shared.length() + CONTENT_BYTES; i++) {
      // From the first character beyond ASCII on, all texts tie.
      if (digit < FIRST_BEYOND_ASCII) {
        digit = i < text.length() ? Math.min(text.charAt(i), FIRST_BEYOND_ASCII) : 0;
      }
      content = content << Byte.SIZE | digit;
    }
    return content;
  }
}
