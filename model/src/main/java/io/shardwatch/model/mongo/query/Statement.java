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
 */
public record Statement(
    String namespace,
    BsonDocument filter,
    @Nullable BsonValue collation,
    @Nullable WriteKind kind,
    List<String> updatedFields) {

  /** One that updates no field. */
  public Statement(
      String namespace,
      BsonDocument filter,
      @Nullable BsonValue collation,
      @Nullable WriteKind kind) {
    this(namespace, filter, collation, kind, List.of());
  }

  public boolean isWrite() {
    return kind != null;
  }

  public Statement withFilter(BsonDocument other) {
    return new Statement(namespace, other, collation, kind, updatedFields);
  }

  Query toQuery() {
    return Query.of(filter, collation, isWrite(), kind, 1).updating(List.of());
  }
}
