package io.shardwatch.model.key;

import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;

/** Writes values as mongosh reads them. Text is always quoted and escaped, so it stays text. */
public final class ShellSyntax {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final JsonWriterSettings CANONICAL =
      JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

  private ShellSyntax() {}

  public static String of(BsonValue value) {
    return switch (value.getBsonType()) {
      case STRING -> quote(value.asString().getValue());
      case INT32 -> Integer.toString(value.asInt32().getValue());
      case INT64 -> "Long(\"" + value.asInt64().getValue() + "\")";
      case DOUBLE -> Double.toString(value.asDouble().getValue());
      case DECIMAL128 -> "Decimal128(\"" + value.asDecimal128().getValue() + "\")";
      case BOOLEAN -> Boolean.toString(value.asBoolean().getValue());
      case NULL -> "null";
      case MIN_KEY -> "MinKey()";
      case MAX_KEY -> "MaxKey()";
      case OBJECT_ID -> "ObjectId(\"" + value.asObjectId().getValue() + "\")";
      case DATE_TIME -> "new Date(\"" + Instant.ofEpochMilli(value.asDateTime().getValue()) + "\")";
      case BINARY ->
          "BinData("
              + Byte.toUnsignedInt(value.asBinary().getType())
              + ", \""
              + Base64.getEncoder().encodeToString(value.asBinary().getData())
              + "\")";
      case ARRAY ->
          value.asArray().stream().map(ShellSyntax::of).collect(Collectors.joining(", ", "[", "]"));
      case DOCUMENT ->
          value.asDocument().entrySet().stream()
              .map(field -> name(field.getKey()) + ": " + of(field.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
      default -> "EJSON.deserialize(" + new BsonDocument("v", value).toJson(CANONICAL) + ").v";
    };
  }

  public static String quote(String text) {
    return '"' + printable(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** Escapes whatever could move a terminal's cursor, break a line or reorder text. */
  public static String printable(String text) {
    var shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            shown.append("\\u").append(HexFormat.of().toHexDigits(c));
        default -> shown.append(c);
      }
    }
    return shown.toString();
  }

  private static String name(String field) {
    if (field.equals("__proto__")) {
      // Only as a computed name is this a field and not the object's prototype.
      return "[\"__proto__\"]";
    }
    return PLAIN_NAME.matcher(field).matches() ? field : quote(field);
  }
}
