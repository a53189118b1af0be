package io.shardwatch.model.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.stream.IntStream;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * Cuts oversized key values before a sketch keeps them, so that a summary has a bounded size.
 * Routing and counting always use the whole value.
 */
public final class Abbreviation {
  static final int MAX_BYTES = 320;
  private static final String CUT = "…";

  private Abbreviation() {}

  public static KeyValue of(KeyValue key) {
    int bytes = 0;
    for (int i = 0; i < key.size(); i++) {
      bytes += size(key.field(i));
    }
    if (bytes <= MAX_BYTES) {
      return key;
    }
    int allowance = MAX_BYTES / key.size();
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
    return IntStream.range(0, key.size())
        .mapToObj(key::field)
        .anyMatch(field -> field.isString() && field.asString().getValue().endsWith(CUT));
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
    UTF_8.newEncoder().encode(text, ByteBuffer.allocate(bytes), true);
    return new BsonString(text.flip() + CUT);
  }
}
