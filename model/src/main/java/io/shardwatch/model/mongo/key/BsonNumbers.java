package io.shardwatch.model.mongo.key;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.bson.BsonValue;
import org.bson.types.Decimal128;

/** Exact arithmetic across the four BSON number types. */
final class BsonNumbers {
  private static final BigDecimal LONG_MIN = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal LONG_MAX = BigDecimal.valueOf(Long.MAX_VALUE);

  /** In sort order. */
  enum Range {
    NOT_A_NUMBER,
    NEGATIVE_INFINITY,
    FINITE,
    POSITIVE_INFINITY
  }

  private BsonNumbers() {}

  static int compare(BsonValue a, BsonValue b) {
    if (isInteger(a) && isInteger(b)) {
      return Long.compare(a.asNumber().longValue(), b.asNumber().longValue());
    }
    Range range = rangeOf(a);
    int order = range.compareTo(rangeOf(b));
    if (order != 0 || range != Range.FINITE) {
      return order;
    }
    if (a.isDouble() && b.isDouble()) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(a.asDouble().getValue() + 0.0, b.asDouble().getValue() + 0.0);
    }
    return exact(a).compareTo(exact(b));
  }

  /** The int64 that MongoDB hashes in place of a number. */
  static long hashedForm(BsonValue number) {
    if (isInteger(number)) {
      return number.asNumber().longValue();
    }
    if (number.isDouble()) {
      double value = number.asDouble().getValue();
      // The server keeps this overflow so that existing hashed indexes stay valid.
      return value == 0x1p63 ? Long.MIN_VALUE : (long) value;
    }
    return switch (rangeOf(number)) {
      case NOT_A_NUMBER -> 0;
      case NEGATIVE_INFINITY -> Long.MIN_VALUE;
      case POSITIVE_INFINITY -> Long.MAX_VALUE;
      case FINITE ->
          exact(number).max(LONG_MIN).min(LONG_MAX).setScale(0, RoundingMode.HALF_EVEN).longValue();
    };
  }

  static boolean isInteger(BsonValue number) {
    return number.isInt32() || number.isInt64();
  }

  static Range rangeOf(BsonValue number) {
    if (number.isDecimal128()) {
      Decimal128 value = number.asDecimal128().getValue();
      return rangeOf(value.isNaN(), value.isInfinite(), value.isNegative());
    }
    double value = number.asNumber().doubleValue();
    return rangeOf(Double.isNaN(value), Double.isInfinite(value), value < 0);
  }

  private static Range rangeOf(boolean notANumber, boolean infinite, boolean negative) {
    if (notANumber) {
      return Range.NOT_A_NUMBER;
    }
    if (infinite) {
      return negative ? Range.NEGATIVE_INFINITY : Range.POSITIVE_INFINITY;
    }
    return Range.FINITE;
  }

  static BigDecimal exact(BsonValue finite) {
    if (isInteger(finite)) {
      return BigDecimal.valueOf(finite.asNumber().longValue());
    }
    // Through text, because Decimal128.bigDecimalValue refuses a negative zero.
    return finite.isDouble()
        ? new BigDecimal(finite.asDouble().getValue())
        : new BigDecimal(finite.asDecimal128().getValue().toString());
  }
}
