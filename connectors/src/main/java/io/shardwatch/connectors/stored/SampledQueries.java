package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.query.Commands;
import io.shardwatch.model.mongo.query.QueryDigest;
import io.shardwatch.model.mongo.query.Statement;
import io.shardwatch.model.mongo.routing.CollectionDetails.Query;
import java.util.Iterator;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/** Condenses what MongoDB's query analyzer has sampled to a few redacted filters. */
final class SampledQueries {
  /** The digest is at most about 250 times this, which is half of what a Kafka record holds. */
  private static final int MAX_FILTER_BYTES = 2000;

  private static final BsonDocument UNKNOWN = Query.unknownFilter();

  private SampledQueries() {}

  /**
   * @param samples from {@code $listSampledQueries}, newest first. One with a {@code weight} stands
   *     for that many
   */
  static List<Query> of(Iterator<BsonDocument> samples, List<String> tracked) {
    var digest = new QueryDigest(MAX_FILTER_BYTES);
    while (samples.hasNext()) {
      BsonDocument sample = samples.next();
      double weight = sample.getNumber("weight", new BsonInt32(1)).doubleValue();
      for (Statement statement : Commands.ofSample(sample)) {
        BsonDocument filter =
            statement.filter().equals(UNKNOWN)
                ? UNKNOWN
                : Filters.redact(statement.filter(), tracked, statement.isWrite());
        digest.add(statement.withFilter(filter), weight);
      }
    }
    return digest.queries();
  }
}
