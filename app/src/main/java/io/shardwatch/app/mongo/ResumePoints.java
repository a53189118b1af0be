package io.shardwatch.app.mongo;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoException;
import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.MongoClient;
import io.shardwatch.connectors.ChangePipeline;
import io.shardwatch.connectors.Feed;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.event.ResumeTokens;
import io.shardwatch.model.event.Scope;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;

/** Asks MongoDB where a feed's change stream is now, and whether it can go on from earlier. */
public record ResumePoints(MongoUri uri, Scope scope) {
  /** InvalidResumeToken, ChangeStreamFatalError and ChangeStreamHistoryLost. */
  private static final Set<Integer> LOST = Set.of(260, 280, 286);

  private static final long AWAIT_MILLIS = 200;
  private static final int MAX_READS = 50;

  public BsonDocument now(Feed feed) {
    var nothing = List.of(BsonDocument.parse("{$match: {operationType: 'none'}}"));
    try (MongoClient client = uri.connect();
        var stream = watch(client, feed, nothing).cursor()) {
      // The driver has no token before this.
      stream.tryNext();
      return requireNonNull(stream.getResumeToken());
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }

  /** True once the oplog has rolled past the token, or a shard that it needs has been removed. */
  public boolean isLost(Feed feed, BsonDocument token) {
    try (MongoClient client = uri.connect();
        var stream =
            watch(client, feed, ChangePipeline.of(scope)).startAfter(token).batchSize(1).cursor()) {
      // A shard's refusal only comes with a read, and the stream moves once all have answered.
      for (int i = 0; i < MAX_READS && stream.tryNext() == null; i++) {
        BsonDocument reached = stream.getResumeToken();
        if (reached != null && timeOf(reached).isAfter(timeOf(token))) {
          break;
        }
      }
      return false;
    } catch (MongoException e) {
      if (LOST.contains(e.getCode())) {
        return true;
      }
      throw Preflight.explain(uri, e);
    }
  }

  public static ClusterTime timeOf(BsonDocument token) {
    return ResumeTokens.timeIn(token.toJson()).orElseThrow();
  }

  private static ChangeStreamIterable<RawBsonDocument> watch(
      MongoClient client, Feed feed, List<BsonDocument> pipeline) {
    String database = feed.database();
    return (database == null
            ? client.watch(pipeline, RawBsonDocument.class)
            : client.getDatabase(database).watch(pipeline, RawBsonDocument.class))
        .showExpandedEvents(true)
        .maxAwaitTime(AWAIT_MILLIS, TimeUnit.MILLISECONDS);
  }
}
