package io.shardwatch.model.mongo.key;

import io.shardwatch.model.BadInputException;
import java.util.regex.Pattern;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.codecs.BsonValueCodec;
import org.bson.codecs.DecoderContext;

/** Parses Extended JSON, with the spellings of MongoDB's tools that its Java driver refuses. */
public final class ExtendedJson {
  private static final BsonValueCodec CODEC = new BsonValueCodec();

  /** An old mongoexport leaves the colon out of a date's offset: {@code +0200}. */
  private static final Pattern OFFSET_WITHOUT_COLON =
      Pattern.compile("(\"\\$date\"\\s*:\\s*\"[\\d-]{10}T[\\d:.]+[+-]\\d\\d)(\\d\\d\")");

  /** The Go driver can quote both parts of a timestamp. */
  private static final Pattern QUOTED_TIMESTAMP =
      Pattern.compile(
          "(\"\\$timestamp\"\\s*:\\s*\\{)\\s*\"t\"\\s*:\\s*\"(\\d+)\"\\s*,\\s*\"i\"\\s*:\\s*\"(\\d+)\"");

  private ExtendedJson() {}

  /** The text must hold one value. Only a {@link BadInputException} is sure not to quote it. */
  public static BsonValue parse(String json) {
    try {
      return parseAsSpelt(json);
    } catch (RuntimeException refused) {
      String respelt = respell(json);
      if (respelt.equals(json)) {
        throw refused;
      }
      return parseAsSpelt(respelt);
    }
  }

  private static BsonValue parseAsSpelt(String json) {
    var reader = new BoundedJsonReader(json);
    BsonValue value =
        reader.readBsonType() == BsonType.DOCUMENT
            ? BsonBytes.read(reader)
            : CODEC.decode(reader, DecoderContext.builder().build());
    if (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
      throw new BadInputException(
          "more follows the first JSON value; put one on each line, and in a dump a tab after the"
              + " key");
    }
    return value;
  }

  /** Neither pattern can match inside a string, where every quote is escaped. */
  private static String respell(String json) {
    return QUOTED_TIMESTAMP
        .matcher(OFFSET_WITHOUT_COLON.matcher(json).replaceAll("$1:$2"))
        .replaceAll("$1\"t\": $2, \"i\": $3");
  }
}
