package io.shardwatch.model.mongo.key;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import org.bson.BsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;

/** Values as relaxed Extended JSON, the form that all public JSON gives them in. */
public final class RelaxedJson {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final JsonWriterSettings RELAXED =
      JsonWriterSettings.builder().outputMode(JsonMode.RELAXED).build();

  private RelaxedJson() {}

  public static JsonNode of(BsonDocument document) {
    try {
      return JSON.readTree(document.toJson(RELAXED));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static BsonDocument parse(JsonNode document) {
    return BsonBytes.read(new BoundedJsonReader(document.toString()));
  }
}
