package io.shardwatch.app.mongo;

import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.MongoCluster;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Opens change streams as the connectors do. */
final class ChangeStreams {
  private ChangeStreams() {}

  /**
   * @param database null for the whole cluster
   */
  static ChangeStreamIterable<RawBsonDocument> on(
      MongoCluster client, @Nullable String database, List<BsonDocument> pipeline) {
    return (database == null
            ? client.watch(pipeline, RawBsonDocument.class)
            : client.getDatabase(database).watch(pipeline, RawBsonDocument.class))
        .showExpandedEvents(true);
  }
}
