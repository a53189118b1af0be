package io.shardwatch.model.mongo.routing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.OptBoolean;
import io.shardwatch.model.mongo.key.BoundedJsonReader;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.key.KeyPattern;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog connector reads on its slow poll. A part is null where a role or the server's
 * version withholds it.
 *
 * @param collated whether the collection has a default collation; false where that is unknown
 */
public record CollectionDetails(
    @Nullable List<Index> indexes,
    @Nullable Sizes sizes,
    @Nullable List<Query> queries,
    boolean collated) {
  public static final CollectionDetails UNKNOWN = new CollectionDetails(null, null, null, false);

  /** Stands for a field whose name does not leave MongoDB. */
  public static final String OTHER_FIELD = "(other)";

  public CollectionDetails withQueries(List<Query> given) {
    return new CollectionDetails(indexes, sizes, given, collated);
  }

  /** The ways to write that differ in how much of the shard key their filter needs. */
  public enum WriteKind {
    ONE,
    MANY,
    UPSERT_ONE,
    UPSERT_MANY,
    FIND_AND_MODIFY
  }

  /**
   * @param fields in order
   * @param hashedField the index of the hashed one, or -1
   * @param supportsAKey false if it is sparse, partial, descending or of a special kind
   */
  public record Index(List<String> fields, int hashedField, boolean unique, boolean supportsAKey) {
    public boolean supports(KeyPattern key) {
      return supportsAKey
          && Collections.indexOfSubList(fields, key.fields()) == 0
          && (hashedField < key.size() ? hashedField : -1) == key.hashedField();
    }
  }

  /**
   * @param dataBytesByShard without orphaned documents, as the balancer counts; null where unknown
   */
  public record Sizes(
      long dataBytes, long indexBytes, @Nullable Map<String, Long> dataBytesByShard) {}

  /**
   * @param filter in canonical Extended JSON
   * @param collated whether it compares text by a collation other than the simple one
   * @param write whether it is the filter of an update or a delete
   * @param kind of a write, where that is known
   * @param updatedFields see {@link #mayUpdate}. Older recordings lack it, and being optional lets
   *     them open
   * @param sortedBy the first field of a read's sort, which only a file of queries tells
   */
  public record Query(
      String filter,
      boolean collated,
      boolean write,
      @Nullable WriteKind kind,
      double count,
      @JsonInclude(JsonInclude.Include.NON_NULL) @JacksonInject(optional = OptBoolean.TRUE)
          @Nullable List<String> updatedFields,
      @JsonInclude(JsonInclude.Include.NON_NULL) @JacksonInject(optional = OptBoolean.TRUE)
          @Nullable String sortedBy) {
    private static final JsonWriterSettings CANONICAL =
        JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

    private static final List<String> ANY_FIELD = List.of(OTHER_FIELD);
    private static final String UNKNOWN_FILTER = "{\"(other)\": \"(unknown)\"}";

    /** That a write may change any field is what a record without the names says. */
    public Query {
      updatedFields = !write || ANY_FIELD.equals(updatedFields) ? null : updatedFields;
    }

    /** Stands for the filters of writes that there was no room for. */
    public static BsonDocument unknownFilter() {
      return BsonDocument.parse(UNKNOWN_FILTER);
    }

    public static Query of(
        BsonDocument filter,
        @Nullable BsonValue collation,
        boolean write,
        @Nullable WriteKind kind,
        double count) {
      boolean collated =
          collation instanceof BsonDocument rules
              && !rules.isEmpty()
              && !new BsonString("simple").equals(rules.get("locale"));
      return new Query(filter.toJson(CANONICAL), collated, write, kind, count, null, null);
    }

    public Query times(double factor) {
      return new Query(filter, collated, write, kind, count * factor, updatedFields, sortedBy);
    }

    public Query updating(List<String> fields) {
      return new Query(filter, collated, write, kind, count, fields, sortedBy);
    }

    public Query sortedBy(@Nullable String field) {
      return new Query(filter, collated, write, kind, count, updatedFields, field);
    }

    /** What writes like it set or remove; with {@link #OTHER_FIELD} if that may be any field. */
    public List<String> mayUpdate() {
      return requireNonNullElse(updatedFields, write ? ANY_FIELD : List.of());
    }

    public boolean hasKnownFilter() {
      return !filter.equals(UNKNOWN_FILTER);
    }

    public BsonDocument parsed() {
      return BsonBytes.read(new BoundedJsonReader(filter));
    }
  }
}
