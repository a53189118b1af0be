package io.shardwatch.model.key;

import io.shardwatch.model.BadInputException;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * A shard key definition, such as {@code {tenantId: 1, _id: "hashed"}}.
 *
 * @param hashedField the index of the one hashed field, or -1
 */
public record KeyPattern(List<String> fields, int hashedField) {
  private static final BsonString HASHED = new BsonString("hashed");

  public static KeyPattern of(BsonDocument definition) {
    List<String> fields = List.copyOf(definition.keySet());
    List<BsonValue> kinds = List.copyOf(definition.values());
    boolean valid =
        !fields.isEmpty()
            && kinds.indexOf(HASHED) == kinds.lastIndexOf(HASHED)
            && kinds.stream()
                .allMatch(
                    kind -> kind.equals(HASHED) || BsonOrder.compare(kind, new BsonInt32(1)) == 0);
    if (!valid) {
      throw new BadInputException(
          ShellSyntax.of(definition)
              + " is not a shard key: give each field as 1, and at most one as \"hashed\"");
    }
    return new KeyPattern(fields, kinds.indexOf(HASHED));
  }

  public int size() {
    return fields.size();
  }

  /** The key's raw values. A missing field is null, as it is for mongos. */
  public KeyValue valueIn(BsonDocument document) {
    var values = new BsonValue[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = lookUp(document, fields.get(i));
    }
    return new KeyValue(values);
  }

  /** Where a raw value lies among the chunk bounds. */
  public KeyValue position(KeyValue raw) {
    if (hashedField < 0 || hashedField >= raw.size()) {
      return raw;
    }
    return raw.with(hashedField, new BsonInt64(MongoHash.of(raw.field(hashedField))));
  }

  /** Puts field names on a value or a prefix. */
  public BsonDocument label(KeyValue value) {
    var labelled = new BsonDocument();
    for (int i = 0; i < Math.min(value.size(), fields.size()); i++) {
      labelled.put(fields.get(i), value.field(i));
    }
    return labelled;
  }

  public String describe(KeyValue value) {
    return ShellSyntax.of(label(value));
  }

  public BsonDocument definition() {
    var definition = new BsonDocument();
    for (int i = 0; i < fields.size(); i++) {
      definition.put(fields.get(i), i == hashedField ? HASHED : new BsonInt32(1));
    }
    return definition;
  }

  @Override
  public String toString() {
    return ShellSyntax.of(definition());
  }

  /** A {@code documentKey} names a nested field with its dots; a document nests it. */
  private static BsonValue lookUp(BsonDocument document, String path) {
    BsonValue flat = document.get(path);
    if (flat != null) {
      return flat;
    }
    int dot = path.indexOf('.');
    if (dot > 0 && document.get(path.substring(0, dot)) instanceof BsonDocument nested) {
      return lookUp(nested, path.substring(dot + 1));
    }
    return BsonNull.VALUE;
  }
}
