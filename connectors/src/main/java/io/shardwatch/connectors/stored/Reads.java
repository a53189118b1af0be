package io.shardwatch.connectors.stored;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import io.shardwatch.model.mongo.routing.StoredSample;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;

/** The reads that this package makes. Each may throw a {@code MongoException}. */
interface Reads {
  /**
   * @param sharded false for a plain replica set
   * @param collections the documents of {@code config.collections}
   * @param lastLogged in epoch milliseconds, of the collections that the newest changes name
   */
  record Overview(
      ClusterTime at,
      boolean sharded,
      List<String> databases,
      List<BsonDocument> collections,
      Map<String, Long> lastLogged) {}

  /**
   * A collection for which query sampling is on, or once was.
   *
   * @param changedAt the epoch second at which it was last turned on or off
   */
  record Analyzer(String namespace, boolean on, long changedAt) {}

  Overview overview();

  /** By the server's clock. */
  ClusterTime now();

  /** Without views. */
  List<Listed> collectionsIn(String database);

  Definition definition(Watched collection);

  List<ShardSize> sizes(Watched collection);

  List<Analyzer> analyzers();

  /**
   * By namespace. Scans every sample that the cluster has, unless no collection is given: then it
   * only shows that samples can be read.
   */
  Map<String, List<Query>> queries(List<Watched> collections);

  /** In random order, so that the first documents are a sample too. */
  StoredSample sample(Watched collection, List<String> hashedFields, SampleSize size);

  ValueReads valuesOf(Watched collection, KeyPattern key);
}
