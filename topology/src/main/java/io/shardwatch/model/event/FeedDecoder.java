package io.shardwatch.model.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.key.BoundedJsonReader;
import io.shardwatch.model.key.BsonBytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads every routable form that the official connector writes: BSON, or canonical, relaxed or
 * legacy JSON, each bare or wrapped by {@code JsonConverter}. It never throws.
 */
public final class FeedDecoder {
  public static final String SIMPLIFIED_JSON =
      "the events are SimplifiedJson, which turns dates and ObjectIds into plain text, so they"
          + " cannot be routed; on the source connector set"
          + " output.json.formatter=com.mongodb.kafka.connect.source.json.formatter.ExtendedJson";

  static final String SCHEMA_FORMAT =
      "the events are in the connector's schema format, which loses BSON types; on the source"
          + " connector set output.format.value=json";

  private FeedDecoder() {}

  public static FeedRecord decode(byte @Nullable [] key, byte @Nullable [] value) {
    return value != null && value.length > Limits.LENGTH
        ? new FeedRecord.Malformed(Limits.TOO_LONG)
        : guarded(() -> value == null ? withoutValue(key) : fromBytes(key, value));
  }

  public static FeedRecord decodeLine(String json) {
    return guarded(() -> fromJson(null, json));
  }

  private static FeedRecord guarded(Supplier<FeedRecord> decoding) {
    try {
      return decoding.get();
    } catch (BadInputException e) {
      return new FeedRecord.Malformed(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      // The parsers throw many types, and their messages quote the input, which may be private.
      return new FeedRecord.Malformed(
          "not one complete JSON or BSON document, or a typed value in it is malformed");
    }
  }

  private static FeedRecord fromBytes(byte @Nullable [] key, byte[] value) {
    return isBson(value) ? ChangeEventReader.read(value) : fromJson(key, new String(value, UTF_8));
  }

  private static boolean isBson(byte[] value) {
    return value.length >= 5
        && value[value.length - 1] == 0
        && ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getInt() == value.length;
  }

  private static FeedRecord fromJson(byte @Nullable [] key, String json) {
    if (json.isBlank()) {
      return withoutValue(key);
    }
    var reader = new BoundedJsonReader(json);
    FeedRecord decoded =
        switch (reader.readBsonType()) {
          case DOCUMENT -> fromDocument(key, BsonBytes.read(reader));
          case STRING -> fromPayload(key, reader.readString());
          case NULL -> {
            reader.readNull();
            yield withoutValue(key);
          }
          default ->
              throw new BadInputException("not a JSON object; give one change event at a time");
        };
    if (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
      throw new BadInputException(
          "more follows the first JSON value; give one change event at a time");
    }
    return decoded;
  }

  private static FeedRecord fromDocument(byte @Nullable [] key, BsonDocument document) {
    BsonValue payload = document.get("payload");
    if (payload == null || !document.containsKey("schema")) {
      return ChangeEventReader.read(BsonBytes.of(document));
    }
    if (payload.isNull()) {
      return withoutValue(key);
    }
    if (!payload.isString()) {
      throw new BadInputException(SCHEMA_FORMAT);
    }
    return fromPayload(key, payload.asString().getValue());
  }

  /** JsonConverter wraps JSON as a string, and BSON as base64. */
  private static FeedRecord fromPayload(byte @Nullable [] key, String payload) {
    return payload.stripLeading().startsWith("{")
        ? fromJson(key, payload)
        : ChangeEventReader.read(Base64.getDecoder().decode(payload));
  }

  private static FeedRecord withoutValue(byte @Nullable [] key) {
    return ResumeTokens.timeIn(key == null ? "" : new String(key, UTF_8))
        .<FeedRecord>map(FeedRecord.Heartbeat::new)
        .orElse(new FeedRecord.Other(ClusterTime.BEGINNING));
  }
}
