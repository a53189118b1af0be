package io.shardwatch.app.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.shardwatch.model.BadInputException;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/** What the lines of a recording's own files have in common. */
final class RecordLines {
  private static final int FORMAT_VERSION = 1;
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  private RecordLines() {}

  static BsonDocument line() {
    return new BsonDocument("formatVersion", new BsonInt32(FORMAT_VERSION));
  }

  static void requireKnownVersion(BsonDocument line) {
    if (line.getNumber("formatVersion").intValue() > FORMAT_VERSION) {
      throw new BadInputException("it was written by a newer shardwatch; upgrade to read it");
    }
  }

  /** For records without key values, whose components are the names in the file. */
  static BsonDocument plain(Object record) {
    return BsonDocument.parse(MAPPER.valueToTree(record).toString());
  }

  static <T> T plain(BsonDocument document, Class<T> type) {
    try {
      return MAPPER.readValue(document.toJson(), type);
    } catch (JsonProcessingException e) {
      throw new BadInputException("a field is missing, unknown or of the wrong type", e);
    }
  }
}
