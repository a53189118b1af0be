package io.shardwatch.model.mongo.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.ExtendedJson;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads every routable form that the official connector writes: BSON, or canonical, relaxed or
 * legacy JSON, each bare or wrapped by {@code JsonConverter} or {@code kcat -J}. It never throws.
 */
public final class FeedDecoder {
  static final String SIMPLIFIED_JSON =
      "the events are SimplifiedJson, which turns dates and ObjectIds into plain text, so they"
          + " cannot be routed; on the source connector set"
          + " output.json.formatter=com.mongodb.kafka.connect.source.json.formatter.ExtendedJson";

  static final String SCHEMA_FORMAT =
      "the events are in the connector's schema format, which loses BSON types; on the source"
          + " connector set output.format.value=json";

  private static final Set<String> UNROUTABLE_FORMATS =
      Set.of(SIMPLIFIED_JSON, SCHEMA_FORMAT, ForeignEvents.DEBEZIUM);

  /** The parsers throw many types, and their messages quote the input, which may be private. */
  private static final String UNREADABLE =
      "not one complete JSON or BSON document, or a typed value in it is malformed";

  private FeedDecoder() {}

  public static FeedRecord decode(byte @Nullable [] key, byte @Nullable [] value) {
    if (value == null) {
      return withoutValue(key).record();
    }
    if (value.length > Limits.LENGTH) {
      return new FeedRecord.Malformed(Limits.TOO_LONG);
    }
    return isBson(value) ? decodeBson(value) : parseText(key, new String(value, UTF_8)).record();
  }

  /**
   * Where a record was rejected for its connector's format, so that all like it will be too: what
   * that format is, and how to get another.
   */
  public static Optional<String> unroutableFormatOf(FeedRecord record) {
    return record instanceof FeedRecord.Malformed malformed
        ? Optional.of(malformed.reason()).filter(UNROUTABLE_FORMATS::contains)
        : Optional.empty();
  }

  static ParsedEvent parseText(byte @Nullable [] key, String json) {
    if (json.isBlank()) {
      return withoutValue(key);
    }
    try {
      return fromValue(key, ExtendedJson.parse(json));
    } catch (RuntimeException e) {
      return new ParsedEvent(
          new FeedRecord.Malformed(ForeignEvents.byText(json).orElse(reasonOf(e))));
    }
  }

  private static FeedRecord decodeBson(byte[] bson) {
    try {
      return ChangeEventReader.read(bson);
    } catch (RuntimeException e) {
      return new FeedRecord.Malformed(reasonOf(e));
    }
  }

  private static String reasonOf(RuntimeException failure) {
    return failure instanceof BadInputException ? String.valueOf(failure.getMessage()) : UNREADABLE;
  }

  private static boolean isBson(byte[] value) {
    return value.length >= 5
        && value[value.length - 1] == 0
        && ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getInt() == value.length;
  }

  private static ParsedEvent fromValue(byte @Nullable [] key, BsonValue value) {
    return switch (value.getBsonType()) {
      case DOCUMENT -> fromDocument(key, value.asDocument());
      case STRING -> fromWrappedText(key, value.asString().getValue());
      case NULL -> withoutValue(key);
      default -> throw new BadInputException("not a JSON object; give one change event at a time");
    };
  }

  private static ParsedEvent fromDocument(byte @Nullable [] key, BsonDocument document) {
    BsonValue payload = document.get("payload");
    if (payload != null && document.containsKey("schema")) {
      if (payload.isNull() || payload.isString()) {
        return fromValue(key, payload);
      }
      throw new BadInputException(
          ForeignEvents.byFields(payload.isDocument() ? payload.asDocument().keySet() : Set.of())
              .orElse(SCHEMA_FORMAT));
    }
    if (payload != null && document.containsKey("topic") && document.containsKey("offset")) {
      return fromKcat(document.get("key"), payload);
    }
    return fromBson(BsonBytes.of(document));
  }

  /** kcat gives a record's key and value as strings. */
  private static ParsedEvent fromKcat(@Nullable BsonValue key, BsonValue payload) {
    byte[] keyBytes = key instanceof BsonString text ? text.getValue().getBytes(UTF_8) : null;
    return payload instanceof BsonString text
        ? parseText(keyBytes, text.getValue())
        : fromValue(keyBytes, payload);
  }

  /** JsonConverter wraps JSON as a string, and BSON as base64. */
  private static ParsedEvent fromWrappedText(byte @Nullable [] key, String text) {
    return text.stripLeading().startsWith("{")
        ? parseText(key, text)
        : fromBson(Base64.getDecoder().decode(text));
  }

  private static ParsedEvent fromBson(byte[] bson) {
    return new ParsedEvent(ChangeEventReader.read(bson), bson);
  }

  private static ParsedEvent withoutValue(byte @Nullable [] key) {
    return new ParsedEvent(
        ResumeTokens.timeIn(key == null ? "" : new String(key, UTF_8))
            .<FeedRecord>map(FeedRecord.Heartbeat::new)
            .orElse(new FeedRecord.Other(ClusterTime.BEGINNING)));
  }
}
