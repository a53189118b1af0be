package io.shardwatch.model.mongo.key;

import io.shardwatch.model.BadInputException;
import java.time.DateTimeException;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.json.JsonParseException;

/**
 * Reads a document that a person has typed or pasted: JSON, or mongosh's syntax, with any kind of
 * quotes.
 */
public final class TypedDocument {
  private TypedDocument() {}

  /**
   * @param advice the message for a text that is no document
   */
  public static BsonDocument parse(String text, String advice) {
    try {
      var json =
          new BoundedJsonReader(
              text.replaceAll("[“”]", "\"")
                  .replaceAll("[‘’]", "'")
                  .replaceAll("(?<![\\w\"'])(Long|Decimal128)\\(", "Number$1(")
                  .replace("NumberDecimal128(", "NumberDecimal("));
      BsonDocument document = BsonBytes.read(json);
      if (json.readBsonType() != BsonType.END_OF_DOCUMENT) {
        throw new JsonParseException("more follows the document");
      }
      return document;
    } catch (JsonParseException
        | BSONException
        | IllegalArgumentException
        | DateTimeException
        | ClassCastException e) {
      throw new BadInputException(advice, e);
    }
  }
}
