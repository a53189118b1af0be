package io.shardwatch.model.mongo.key;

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
  private static final Pattern INTEGER = Pattern.compile("0|[1-9][0-9]*");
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
      case DATE_TIME -> date(value.asDateTime().getValue());
      case BINARY ->
          "BinData("
              + Byte.toUnsignedInt(value.asBinary().getType())
              + ", \""
              + Base64.getEncoder().encodeToString(value.asBinary().getData())
              + "\")";
      case ARRAY ->
          value.asArray().stream().map(ShellSyntax::of).collect(Collectors.joining(", ", "[", "]"));
      case DOCUMENT -> document(value.asDocument());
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

  /** A JavaScript object puts integer-like names first, and a Map keeps them in their order. */
  private static String document(BsonDocument document) {
    if (document.size() > 1 && document.keySet().stream().anyMatch(INTEGER.asMatchPredicate())) {
      return document.entrySet().stream()
          .map(field -> '[' + quote(field.getKey()) + ", " + of(field.getValue()) + ']')
          .collect(Collectors.joining(", ", "new Map([", "])"));
    }
    return plain(document);
  }

  /** As an object, whatever its names. This is for people to read, and not for a script. */
  static String plain(BsonDocument document) {
    return document.entrySet().stream()
        .map(field -> name(field.getKey()) + ": " + of(field.getValue()))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  /** Java writes a year outside 0 to 9999 with a sign, in a form that JavaScript cannot read. */
  private static String date(long millis) {
    String text = Instant.ofEpochMilli(millis).toString();
    return "new Date(" + (Character.isDigit(text.charAt(0)) ? quote(text) : millis) + ')';
  }

  private static String name(String field) {
    if (field.equals("__proto__")) {
      // Only as a computed name is this a field and not the object's prototype.
      return "[\"__proto__\"]";
    }
    return PLAIN_NAME.matcher(field).matches() ? field : quote(field);
  }
}
