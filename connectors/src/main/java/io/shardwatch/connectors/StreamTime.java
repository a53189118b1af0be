package io.shardwatch.connectors;

import com.mongodb.client.MongoChangeStreamCursor;
import com.mongodb.client.MongoCursor;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.ResumeTokens;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** Tells how far a change stream has been read. */
public final class StreamTime {
  private StreamTime() {}

  /** Every earlier event has been taken from the cursor, which must be a change stream's. */
  public static ClusterTime of(MongoCursor<?> stream) {
    BsonDocument token = tokenOf(stream);
    return token == null
        ? ClusterTime.BEGINNING
        : ResumeTokens.timeOf(token.getString("_data").getValue());
  }

  /** Null before its first read. */
  public static @Nullable BsonDocument tokenOf(MongoCursor<?> stream) {
    return ((MongoChangeStreamCursor<?>) stream).getResumeToken();
  }
}
