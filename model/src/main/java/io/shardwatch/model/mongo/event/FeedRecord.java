package io.shardwatch.model.mongo.event;

import io.shardwatch.model.ClusterTime;
import java.util.List;
import java.util.UUID;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** What one record of the feed, or one line of a recording, turned out to be. */
public sealed interface FeedRecord {
  /** How far the feed has come with this record; the beginning of time if it does not say. */
  ClusterTime time();

  /**
   * @param token the resume token, where the event has one
   * @param bytes the size of an inserted or replacing document, or of the fields that an update
   *     set; 0 where unknown
   * @param document the inserted or replacing document, or as many of its fields as the connector
   *     passed on
   * @param changedFields the paths that an update set or removed
   */
  record Write(
      Operation operation,
      ClusterTime time,
      String namespace,
      @Nullable UUID collection,
      BsonDocument documentKey,
      @Nullable String token,
      int bytes,
      @Nullable BsonDocument document,
      List<String> changedFields)
      implements FeedRecord {

    /** One that shows nothing beyond its key. */
    public Write(
        Operation operation,
        ClusterTime time,
        String namespace,
        @Nullable UUID collection,
        BsonDocument documentKey,
        @Nullable String token,
        int bytes) {
      this(operation, time, namespace, collection, documentKey, token, bytes, null, List.of());
    }
  }

  /** The connector has delivered everything up to this time. */
  record Heartbeat(ClusterTime time) implements FeedRecord {}

  /** A valid event that is no live write: DDL, a tombstone, or a copy of an existing document. */
  record Other(ClusterTime time) implements FeedRecord {}

  /** Collections ended: one was dropped, or renamed away and over another. */
  record Drop(ClusterTime time, List<String> namespaces) implements FeedRecord {}

  /**
   * The stream of one database has ended, since that was dropped. The official connector then goes
   * on from the present.
   */
  record Invalidated(ClusterTime time) implements FeedRecord {}

  /** Whoever runs the connector says that the events between two times are lost. */
  record Gap(ClusterTime from, ClusterTime until) implements FeedRecord {
    static final String TYPE = "feedGap";
    static final String FROM = "feedGapFrom";

    @Override
    public ClusterTime time() {
      return until;
    }

    /** In the shape of a change event. */
    public BsonDocument toEvent() {
      return new BsonDocument("operationType", new BsonString(TYPE))
          .append(FROM, from.toTimestamp())
          .append("clusterTime", until.toTimestamp());
    }
  }

  /** The reason never quotes the record, so it is safe to log. */
  record Malformed(String reason) implements FeedRecord {
    @Override
    public ClusterTime time() {
      return ClusterTime.BEGINNING;
    }
  }
}
