package io.shardwatch.model.mongo.key;

import java.util.Arrays;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;

/** The order in which MongoDB sorts values under the simple collation, which shard keys use. */
public final class BsonOrder {
  private BsonOrder() {}

  /** MongoDB's canonical type number. Values of a lower number sort first. */
  static int typeRank(BsonValue value) {
    return switch (value.getBsonType()) {
      case MIN_KEY -> -1;
      case UNDEFINED, END_OF_DOCUMENT -> 0;
      case NULL -> 5;
      case INT32, INT64, DOUBLE, DECIMAL128 -> 10;
      case STRING, SYMBOL -> 15;
      case DOCUMENT -> 20;
      case ARRAY -> 25;
      case BINARY -> 30;
      case OBJECT_ID -> 35;
      case BOOLEAN -> 40;
      case DATE_TIME -> 45;
      case TIMESTAMP -> 47;
      case REGULAR_EXPRESSION -> 50;
      case DB_POINTER -> 55;
      case JAVASCRIPT -> 60;
      case JAVASCRIPT_WITH_SCOPE -> 65;
      case MAX_KEY -> 127;
    };
  }

  public static int compare(BsonValue a, BsonValue b) {
    // Asking a value for its type costs more than comparing the usual ones.
    if (a instanceof BsonInt64 left && b instanceof BsonInt64 right) {
      return left.compareTo(right);
    } else if (a instanceof BsonInt32 left && b instanceof BsonInt32 right) {
      return left.compareTo(right);
    } else if (a instanceof BsonObjectId left && b instanceof BsonObjectId right) {
      return left.compareTo(right);
    } else if (a instanceof BsonString left && b instanceof BsonString right) {
      return compareText(left.getValue(), right.getValue());
    }
    return compareAnyTypes(a, b);
  }

  private static int compareAnyTypes(BsonValue a, BsonValue b) {
    int byType = Integer.compare(typeRank(a), typeRank(b));
    if (byType != 0) {
      return byType;
    }
    return switch (a.getBsonType()) {
      case MIN_KEY, MAX_KEY, NULL, UNDEFINED, END_OF_DOCUMENT -> 0;
      case INT32, INT64, DOUBLE, DECIMAL128 -> BsonNumbers.compare(a, b);
      case STRING, SYMBOL -> compareText(text(a), text(b));
      case DOCUMENT -> compareDocuments(a.asDocument(), b.asDocument());
      case ARRAY -> compareArrays(a.asArray(), b.asArray());
      case BINARY -> compareBinary(a.asBinary(), b.asBinary());
      case OBJECT_ID -> a.asObjectId().compareTo(b.asObjectId());
      case BOOLEAN -> a.asBoolean().compareTo(b.asBoolean());
      case DATE_TIME -> a.asDateTime().compareTo(b.asDateTime());
      case TIMESTAMP ->
          Long.compareUnsigned(a.asTimestamp().getValue(), b.asTimestamp().getValue());
      case JAVASCRIPT -> compareText(a.asJavaScript().getCode(), b.asJavaScript().getCode());
      case REGULAR_EXPRESSION, DB_POINTER, JAVASCRIPT_WITH_SCOPE ->
          Arrays.compareUnsigned(BsonBytes.ofValue(a), BsonBytes.ofValue(b));
    };
  }

  static String text(BsonValue value) {
    return value.isString() ? value.asString().getValue() : value.asSymbol().getSymbol();
  }

  /** UTF-8 byte order is code point order; UTF-16 order differs where a surrogate is involved. */
  private static int compareText(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  private static int compareDocuments(BsonDocument a, BsonDocument b) {
    var right = b.entrySet().iterator();
    for (var left : a.entrySet()) {
      if (!right.hasNext()) {
        return 1;
      }
      var other = right.next();
      int order = Integer.compare(typeRank(left.getValue()), typeRank(other.getValue()));
      if (order == 0) {
        order = compareText(left.getKey(), other.getKey());
      }
      if (order == 0) {
        order = compare(left.getValue(), other.getValue());
      }
      if (order != 0) {
        return order;
      }
    }
    return right.hasNext() ? -1 : 0;
  }

  private static int compareArrays(BsonArray a, BsonArray b) {
    return Arrays.compare(
        a.toArray(BsonValue[]::new), b.toArray(BsonValue[]::new), BsonOrder::compare);
  }

  private static int compareBinary(BsonBinary a, BsonBinary b) {
    int order = Integer.compare(storedLength(a), storedLength(b));
    if (order == 0) {
      order = Byte.compareUnsigned(a.getType(), b.getType());
    }
    return order != 0 ? order : Arrays.compareUnsigned(a.getData(), b.getData());
  }

  /** The old binary subtype repeats its length inside its data, which the driver strips. */
  private static int storedLength(BsonBinary binary) {
    return binary.getData().length
        + (binary.getType() == BsonBinarySubType.OLD_BINARY.getValue() ? Integer.BYTES : 0);
  }
}
