package io.shardwatch.model.mongo.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.regex.Pattern;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Cuts oversized key values before a sketch keeps them, so that a summary has a bounded size.
 * Routing and counting always use the whole value. A cut value ends in the hash of the whole one,
 * so it stays distinct and can still be placed under a hashed key.
 */
public final class Abbreviation {
  static final int MAX_BYTES = 320;
  private static final String CUT = "…";
  private static final String HASH_FOLLOWS = CUT + '#';
  private static final int RADIX = 36;
  private static final int HASH_DIGITS = 13;
  private static final Pattern TAIL = Pattern.compile(HASH_FOLLOWS + "[0-3][0-9a-z]{12}");
  private static final int TAIL_LENGTH = HASH_FOLLOWS.length() + HASH_DIGITS;

  private Abbreviation() {}

  public static KeyValue of(KeyValue key) {
    return of(key, MAX_BYTES);
  }

  public static KeyValue of(KeyValue key, int maxBytes) {
    int bytes = 0;
    for (int i = 0; i < key.size(); i++) {
      bytes += size(key.field(i));
    }
    if (bytes <= maxBytes) {
      return key;
    }
    int allowance = maxBytes / key.size();
    KeyValue cut = key;
    for (int i = 0; i < key.size(); i++) {
      if (size(key.field(i)) > allowance) {
        cut = cut.with(i, shorten(key.field(i), allowance));
      }
    }
    return cut;
  }

  /** Whether some field is only the start of the real one, and so unfit for a command. */
  public static boolean isCut(KeyValue key) {
    for (int i = 0; i < key.size(); i++) {
      if (hashDigitsOf(key.field(i)) != null || isCutWithoutHash(key.field(i))) {
        return true;
      }
    }
    return false;
  }

  /** MongoDB's hash of the whole value, whether or not this one was cut. */
  public static long hashOf(BsonValue kept) {
    String digits = hashDigitsOf(kept);
    return digits == null ? MongoHash.of(kept) : new BigInteger(digits, RADIX).longValue();
  }

  private static @Nullable String hashDigitsOf(BsonValue value) {
    String text = value.isString() ? value.asString().getValue() : "";
    int tail = text.length() - TAIL_LENGTH;
    return text.startsWith(HASH_FOLLOWS, tail) && TAIL.matcher(text.substring(tail)).matches()
        ? text.substring(tail + HASH_FOLLOWS.length())
        : null;
  }

  /** As in sketches that earlier releases stored. */
  private static boolean isCutWithoutHash(BsonValue value) {
    return value.isString() && value.asString().getValue().endsWith(CUT);
  }

  private static int size(BsonValue value) {
    return switch (value.getBsonType()) {
      case STRING -> value.asString().getValue().getBytes(UTF_8).length;
      case BINARY -> value.asBinary().getData().length + Integer.BYTES + 1;
      case INT32, INT64, DOUBLE, DATE_TIME, TIMESTAMP, OBJECT_ID, BOOLEAN, NULL -> Long.BYTES;
      default -> BsonBytes.ofValue(value).length;
    };
  }

  private static BsonValue shorten(BsonValue value, int bytes) {
    CharBuffer text =
        CharBuffer.wrap(value.isString() ? value.asString().getValue() : ShellSyntax.of(value));
    // The encoder stops at the last whole character that fits.
    UTF_8.newEncoder().encode(text, ByteBuffer.allocate(Math.max(0, bytes - TAIL_LENGTH)), true);
    String hash = Long.toUnsignedString(MongoHash.of(value), RADIX);
    return new BsonString(
        text.flip() + HASH_FOLLOWS + "0".repeat(HASH_DIGITS - hash.length()) + hash);
  }
}
