package io.shardwatch.model.mongo.query;

import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * One read or write that selects documents by a filter.
 *
 * @param kind null for a read
 * @param updatedFields as in {@link Query#mayUpdate}
 * @param sortedBy the first field of its sort
 */
public record Statement(
    String namespace,
    BsonDocument filter,
    @Nullable BsonValue collation,
    @Nullable WriteKind kind,
    List<String> updatedFields,
    @Nullable String sortedBy) {

  /** One that updates no field, and has no sort. */
  public Statement(
      String namespace,
      BsonDocument filter,
      @Nullable BsonValue collation,
      @Nullable WriteKind kind) {
    this(namespace, filter, collation, kind, List.of(), null);
  }

  public boolean isWrite() {
    return kind != null;
  }

  public Statement withFilter(BsonDocument other) {
    return new Statement(namespace, other, collation, kind, updatedFields, sortedBy);
  }

  Statement sortedBy(@Nullable String field) {
    return new Statement(namespace, filter, collation, kind, updatedFields, field);
  }

  Query toQuery() {
    return Query.of(filter, collation, isWrite(), kind, 1).updating(List.of()).sortedBy(sortedBy);
  }
}
