package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.polls.CounterReading;
import io.shardwatch.model.mongo.routing.ConfigFields;
import java.util.Optional;
import java.util.UUID;
import org.bson.BsonDocument;

/** A collection as {@code listCollections} gives it. */
record Listed(String namespace, UUID uuid, Kind kind) {
  enum Kind {
    DOCUMENTS,
    /** Where a time-series collection is stored before MongoDB 9.0. Its own name is a view. */
    BUCKETS,
    /** From MongoDB 9.0, stored under its own name. */
    TIME_SERIES
  }

  /** Empty for a view, which has no UUID. */
  static Optional<Listed> of(String database, BsonDocument listed) {
    BsonDocument info = listed.getDocument("info", new BsonDocument());
    if (!info.containsKey("uuid")) {
      return Optional.empty();
    }
    String namespace = database + '.' + listed.getString("name").getValue();
    Kind byName = CounterReading.isBuckets(namespace) ? Kind.BUCKETS : Kind.DOCUMENTS;
    boolean series = listed.getString("type").getValue().equals("timeseries");
    return Optional.of(
        new Listed(namespace, ConfigFields.uuid(info), series ? Kind.TIME_SERIES : byName));
  }
}
