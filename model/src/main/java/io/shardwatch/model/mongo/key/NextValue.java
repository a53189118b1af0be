package io.shardwatch.model.mongo.key;

import java.util.Optional;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDouble;
import org.bson.BsonInt64;
import org.bson.BsonMinKey;
import org.bson.BsonNumber;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;
import org.bson.types.ObjectId;

/** Finds a bound just above a value, so that a range can hold that value alone. */
public final class NextValue {
  /** From here on, a double no longer tells whole numbers apart. */
  private static final double EXACT_DOUBLES = 0x1p53;

  private NextValue() {}

  /** Empty for the highest value of a type, and for types that keys hardly ever have. */
  public static Optional<BsonValue> after(BsonValue value) {
    BsonValue next =
        switch (value.getBsonType()) {
          case NULL -> new BsonDouble(Double.NaN);
          case INT32, INT64, DOUBLE, DECIMAL128 -> afterNumber(value.asNumber());
          case STRING -> new BsonString(value.asString().getValue() + '\0');
          case DOCUMENT -> value.asDocument().clone().append("", new BsonMinKey());
          case BINARY ->
              new BsonBinary(value.asBinary().getType(), plusOne(value.asBinary().getData()));
          case OBJECT_ID ->
              new BsonObjectId(new ObjectId(plusOne(value.asObjectId().getValue().toByteArray())));
          case BOOLEAN ->
              value.asBoolean().getValue() ? new BsonDateTime(Long.MIN_VALUE) : BsonBoolean.TRUE;
          case DATE_TIME -> new BsonDateTime(value.asDateTime().getValue() + 1);
          case TIMESTAMP -> new BsonTimestamp(value.asTimestamp().getValue() + 1);
          default -> value;
        };
    return BsonOrder.compare(next, value) > 0 ? Optional.of(next) : Optional.empty();
  }

  private static BsonValue afterNumber(BsonNumber number) {
    return number.isInt64() && Math.abs(number.doubleValue()) >= EXACT_DOUBLES
        ? new BsonInt64(number.longValue() + 1)
        : new BsonDouble(Math.nextUp(number.doubleValue()));
  }

  private static byte[] plusOne(byte[] bytes) {
    byte[] next = bytes.clone();
    for (int i = next.length - 1; i >= 0; i--) {
      if (++next[i] != 0) {
        break;
      }
    }
    return next;
  }
}
