package io.shardwatch.model.mongo.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.math.BigDecimal;
import org.bson.BsonValue;

/**
 * 64-bit identities for values: equal exactly where MongoDB calls the values equal, barring a
 * collision. Stored sketches hold them, so the function must never change.
 */
public final class Fingerprints {
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  private Fingerprints() {}

  /**
   * The same as {@code hashCharsToLong}, which Java 17 sometimes compiles to code that leaves for
   * the interpreter at every call. The process then stays slow until it ends.
   */
  public static long of(String text) {
    var bytes = new byte[Character.BYTES * text.length()];
    for (int i = 0; i < text.length(); i++) {
      bytes[2 * i] = (byte) text.charAt(i);
      bytes[2 * i + 1] = (byte) (text.charAt(i) >> Byte.SIZE);
    }
    return HASHER.hashBytesToLong(bytes);
  }

  /** Several times as fast on long text, but other characters are not told apart. */
  public static long ofAscii(String text) {
    return HASHER.hashBytesToLong(text.getBytes(ISO_8859_1));
  }

  public static long combine(long first, long second) {
    return HASHER.hashLongLongToLong(first, second);
  }

  public static long of(BsonValue value) {
    return combine(BsonOrder.typeRank(value), content(value));
  }

  private static long content(BsonValue value) {
    return switch (value.getBsonType()) {
      case INT32, INT64 -> value.asNumber().longValue();
      case DOUBLE, DECIMAL128 -> fraction(value);
      case STRING, SYMBOL -> of(BsonOrder.text(value));
      case OBJECT_ID -> HASHER.hashBytesToLong(value.asObjectId().getValue().toByteArray());
      case DATE_TIME -> value.asDateTime().getValue();
      case DOCUMENT ->
          value.asDocument().entrySet().stream()
              .mapToLong(field -> combine(of(field.getKey()), of(field.getValue())))
              .reduce(0, Fingerprints::combine);
      case ARRAY ->
          value.asArray().stream().mapToLong(Fingerprints::of).reduce(0, Fingerprints::combine);
      default -> HASHER.hashBytesToLong(BsonBytes.ofValue(value));
    };
  }

  private static long fraction(BsonValue number) {
    BsonNumbers.Range range = BsonNumbers.rangeOf(number);
    if (range != BsonNumbers.Range.FINITE) {
      return of(range.name());
    }
    BigDecimal exact = BsonNumbers.exact(number);
    long whole = exact.longValue();
    return exact.compareTo(BigDecimal.valueOf(whole)) == 0
        ? whole
        : of(exact.stripTrailingZeros().toString());
  }
}
