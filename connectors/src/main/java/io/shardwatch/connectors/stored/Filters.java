package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.routing.CollectionDetails;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Takes the untracked values out of a query's filter. */
final class Filters {

  /** Stands for the value that a write compares an untracked field with. */
  private static final BsonString SOME_VALUE = new BsonString("(value)");

  /** A name that a shard key could have. */
  private static final Pattern FIELD_PATH = Pattern.compile("[^.$][^.]*+(\\.[^.$][^.]*+){0,31}");

  private Filters() {}

  /**
   * Conditions on tracked fields stay. A write also keeps the names of the other fields that it
   * compares by equality, since a key can gain such a field without breaking that write.
   */
  static BsonDocument redact(BsonDocument filter, List<String> tracked, boolean write) {
    var kept = new BsonDocument();
    filter.forEach(
        (name, condition) -> {
          if (tracked.contains(name)) {
            kept.put(name, condition);
          } else if (isBranch(name, condition)) {
            kept.put(
                name,
                new BsonArray(parts(condition).map(part -> redact(part, tracked, write)).toList()));
          } else if (write && isFieldPath(name) && isEquality(condition)) {
            kept.put(name, SOME_VALUE);
          } else {
            kept.put(CollectionDetails.OTHER_FIELD, BsonNull.VALUE);
          }
        });
    return kept;
  }

  static boolean isFieldPath(String name) {
    return FIELD_PATH.matcher(name).matches();
  }

  private static boolean isBranch(String name, BsonValue condition) {
    return (name.equals("$and") || name.equals("$or")) && condition.isArray();
  }

  private static Stream<BsonDocument> parts(BsonValue branch) {
    return branch.asArray().stream().filter(BsonValue::isDocument).map(BsonValue::asDocument);
  }

  private static boolean isEquality(BsonValue condition) {
    return condition instanceof BsonDocument operators
        ? operators.isEmpty()
            || !operators.getFirstKey().startsWith("$")
            || operators.containsKey("$eq")
        : !condition.isRegularExpression();
  }
}
