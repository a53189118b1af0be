package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.key.Abbreviation;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;

/** The aggregation that takes a sample. The server hashes untracked fields, and drops the rest. */
final class SamplePipeline {
  private SamplePipeline() {}

  /** {@code $sample} only avoids a scan as the first stage. */
  static List<BsonDocument> of(List<String> fields, List<String> hashedFields, int size) {
    var values = new BsonArray();
    fields.forEach(field -> values.add(unlessArray(field, valueOf(field))));
    hashedFields.forEach(
        field ->
            values.add(unlessArray(field, new BsonDocument("$toHashedIndexKey", valueOf(field)))));
    return List.of(
        new BsonDocument("$sample", new BsonDocument("size", new BsonInt32(size))),
        new BsonDocument(
            "$project",
            BsonDocument.parse("{_id: 0, bytes: {$bsonSize: '$$ROOT'}}").append("values", values)));
  }

  /** Each value is cut by itself, so that one long field leaves the others exact. */
  static StoredSample.Document documentOf(BsonDocument row) {
    return new StoredSample.Document(
        KeyValue.of(
            row.getArray("values").stream()
                .map(value -> Abbreviation.of(KeyValue.of(value)).field(0))
                .toArray(BsonValue[]::new)),
        row.getNumber("bytes").intValue());
  }

  private static BsonDocument valueOf(String field) {
    return call("$ifNull", new BsonString('$' + field), BsonNull.VALUE);
  }

  /** No shard key can hold an array, so its elements do not matter. */
  private static BsonDocument unlessArray(String field, BsonDocument value) {
    return call("$cond", call("$isArray", new BsonString('$' + field)), new BsonArray(), value);
  }

  private static BsonDocument call(String operator, BsonValue... arguments) {
    return new BsonDocument(operator, new BsonArray(List.of(arguments)));
  }
}
