package io.shardwatch.connectors.stored;

import io.shardwatch.model.key.KeyPattern;
import io.shardwatch.model.routing.CollectionDetails.Query;
import io.shardwatch.model.routing.StoredSample;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.bson.BsonDocument;

/** The reads that this package makes. Each may throw a {@code MongoException}. */
interface Reads {
  /**
   * @param sharded false for a plain replica set
   * @param collections the documents of {@code config.collections}
   */
  record Overview(boolean sharded, List<String> databases, List<BsonDocument> collections) {}

  Overview overview();

  /** By namespace, without views. A time-series collection is there only as its buckets. */
  Map<String, UUID> collectionsIn(String database);

  Definition definition(Watched collection);

  List<ShardSize> sizes(Watched collection);

  List<Query> queries(Watched collection);

  /** In random order, so that the first documents are a sample too. */
  StoredSample sample(Watched collection, List<String> hashedFields, SampleSize size);

  ValueReads valuesOf(Watched collection, KeyPattern key);
}
