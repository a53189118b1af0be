package io.shardwatch.model.mongo.key;

import io.shardwatch.model.BadInputException;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonMaxKey;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * A shard key definition, such as {@code {tenantId: 1, _id: "hashed"}}.
 *
 * @param hashedField the index of the one hashed field, or -1
 */
public record KeyPattern(List<String> fields, int hashedField) {
  public static final KeyPattern ID = new KeyPattern(List.of("_id"), -1);
  public static final KeyPattern HASHED_ID = new KeyPattern(List.of("_id"), 0);

  /** MongoDB's limit for an index. */
  private static final int MAX_FIELDS = 32;

  private static final Pattern FIELD_PATH = Pattern.compile("[^.$][^.]*(\\.[^.$][^.]*)*");
  private static final BsonString HASHED = new BsonString("hashed");

  /** From JSON, or as typed in mongosh. */
  public static KeyPattern parse(String text) {
    BsonDocument definition =
        TypedDocument.parse(
            text,
            text
                + " is not a shard key: write it like '{tenantId: 1, _id: \"hashed\"}', with quotes"
                + " around dotted names");
    if (definition.size() > MAX_FIELDS
        || !definition.keySet().stream().allMatch(KeyPattern::isFieldPath)) {
      throw new BadInputException(
          text
              + " is not a shard key: it may have "
              + MAX_FIELDS
              + " fields, and no part of a name may be empty or start with $");
    }
    return of(definition);
  }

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

  /** Whether two paths name the same field, or one lies within the other. */
  public static boolean overlap(String path, String other) {
    return path.equals(other) || path.startsWith(other + '.') || other.startsWith(path + '.');
  }

  public static boolean isFieldPath(String name) {
    return FIELD_PATH.matcher(name).matches();
  }

  public boolean hashes(String field) {
    return hashedField >= 0 && fields.get(hashedField).equals(field);
  }

  /** With one more field at its end. */
  public KeyPattern then(String field, boolean hashed) {
    return new KeyPattern(
        Stream.concat(fields.stream(), Stream.of(field)).toList(), hashed ? size() : hashedField);
  }

  public int size() {
    return fields.size();
  }

  /** The key's raw values. A missing field is null, as it is for mongos. */
  public KeyValue valueIn(BsonDocument document) {
    return valueIn(document, document);
  }

  /** From the first document where it has the field, and otherwise from the second. */
  public KeyValue valueIn(BsonDocument preferred, BsonDocument other) {
    var values = new BsonValue[fields.size()];
    for (int i = 0; i < values.length; i++) {
      BsonValue found = lookUp(preferred, fields.get(i));
      values[i] = found.isNull() ? lookUp(other, fields.get(i)) : found;
    }
    return new KeyValue(values);
  }

  public KeyValue filledWith(BsonValue value) {
    return new KeyValue(Collections.nCopies(size(), value).toArray(BsonValue[]::new));
  }

  /** A bound with a value for every field, filled up as a refine would fill it. */
  public KeyValue padded(KeyValue bound) {
    return bound.isHighest()
        ? filledWith(new BsonMaxKey())
        : new KeyValue(IntStream.range(0, size()).mapToObj(bound::field).toArray(BsonValue[]::new));
  }

  /** Whether this key's fields and {@code _id}, which every event names, give the other's value. */
  public boolean reveals(KeyPattern other) {
    return withId().fields.containsAll(other.fields);
  }

  /** How many leading fields the two keys have in common, hashed alike. */
  public int sharedFields(KeyPattern other) {
    return (int)
        IntStream.range(0, Math.min(size(), other.size()))
            .takeWhile(
                i ->
                    fields.get(i).equals(other.fields.get(i))
                        && (i == hashedField) == (i == other.hashedField))
            .count();
  }

  public KeyPattern withId() {
    return new KeyPattern(
        Stream.concat(fields.stream(), Stream.of("_id")).distinct().toList(), hashedField);
  }

  /** The first fields, unhashed, then a hashed {@code _id}. */
  public KeyPattern withHashedIdAfter(int length) {
    List<String> kept =
        Stream.concat(
                fields.stream().limit(length).takeWhile(field -> !field.equals("_id")),
                Stream.of("_id"))
            .toList();
    return new KeyPattern(kept, kept.size() - 1);
  }

  /** Where a raw value lies among the chunk bounds. */
  public KeyValue position(KeyValue raw) {
    return hashed(raw, MongoHash::of);
  }

  /** The same for a value from a sketch or a sample, which may have been cut short. */
  public KeyValue positionOfKept(KeyValue kept) {
    return hashed(kept, Abbreviation::hashOf);
  }

  private KeyValue hashed(KeyValue value, ToLongFunction<BsonValue> hash) {
    if (hashedField < 0 || hashedField >= value.size()) {
      return value;
    }
    return value.with(hashedField, new BsonInt64(hash.applyAsLong(value.field(hashedField))));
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
    return ShellSyntax.plain(definition());
  }

  /** A {@code documentKey} names a nested field with its dots; a document nests it. */
  private static BsonValue lookUp(BsonDocument document, String path) {
    BsonValue flat = document.get(path);
    if (flat != null) {
      return flat;
    }
    int dot = path.indexOf('.');
    BsonValue parent = dot > 0 ? document.get(path.substring(0, dot)) : null;
    if (parent instanceof BsonDocument nested) {
      return lookUp(nested, path.substring(dot + 1));
    }
    // A path through an array is as unfit for a key as an array itself.
    return parent instanceof BsonArray ? new BsonArray() : BsonNull.VALUE;
  }
}
