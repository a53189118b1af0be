package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails;
import io.shardwatch.model.mongo.routing.CollectionDetails.Index;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonString;

/**
 * A collection's indexes, and whether it has a default collation.
 *
 * <p>A unique index can block a key, so its fields are named. Other untracked fields are not.
 */
public record Definition(List<Index> indexes, boolean collated) {
  private static final BsonString HASHED = new BsonString("hashed");

  /**
   * The index on {@code _id} always has the collection's default collation.
   *
   * @param specs from {@code listIndexes}
   */
  static Definition of(List<BsonDocument> specs, List<String> tracked) {
    Set<String> named = new HashSet<>(tracked);
    specs.stream()
        .filter(Definition::isUnique)
        .forEach(spec -> named.addAll(spec.getDocument("key").keySet()));
    return new Definition(
        specs.stream().map(spec -> index(spec, named)).toList(),
        specs.stream().anyMatch(spec -> isOnTheId(spec) && isCollated(spec)));
  }

  /** With every field named, for a user who has the specs at hand. */
  public static Definition of(List<BsonDocument> specs) {
    return of(
        specs, specs.stream().flatMap(spec -> spec.getDocument("key").keySet().stream()).toList());
  }

  /** Each once, in the order of the indexes. */
  public List<String> fields() {
    return indexes.stream()
        .flatMap(index -> index.fields().stream())
        .filter(KeyPattern::isFieldPath)
        .filter(field -> !field.startsWith("_fts"))
        .distinct()
        .toList();
  }

  /** The pattern of an index that supports a shard key. It may go on with further fields. */
  static Optional<BsonDocument> supporting(KeyPattern key, List<BsonDocument> specs) {
    return specs.stream()
        .filter(spec -> index(spec, Set.copyOf(key.fields())).supports(key))
        .map(spec -> spec.getDocument("key"))
        .findFirst();
  }

  private static Index index(BsonDocument spec, Set<String> named) {
    BsonDocument key = spec.getDocument("key");
    boolean plain =
        key.values().stream()
            .allMatch(
                kind ->
                    kind.equals(HASHED) || (kind.isNumber() && kind.asNumber().intValue() == 1));
    return new Index(
        key.keySet().stream()
            .map(field -> named.contains(field) ? field : CollectionDetails.OTHER_FIELD)
            .toList(),
        List.copyOf(key.values()).indexOf(HASHED),
        isUnique(spec),
        plain
            && !isSet(spec, "sparse")
            && !isSet(spec, "hidden")
            && !spec.containsKey("partialFilterExpression")
            && !isCollated(spec));
  }

  private static boolean isOnTheId(BsonDocument spec) {
    return isSet(spec, "clustered") || new BsonString("_id_").equals(spec.get("name"));
  }

  /** An index that is being made unique already blocks a key. A clustered {@code _id} does not. */
  private static boolean isUnique(BsonDocument spec) {
    return (isSet(spec, "unique") || isSet(spec, "prepareUnique")) && !isSet(spec, "clustered");
  }

  /** Old drivers stored some options as numbers. */
  private static boolean isSet(BsonDocument spec, String option) {
    return ConfigFields.flag(spec, option) || MongoReads.count(spec, option) != 0;
  }

  private static boolean isCollated(BsonDocument spec) {
    return spec.get("collation") instanceof BsonDocument rules
        && !new BsonString("simple").equals(rules.get("locale"));
  }
}
