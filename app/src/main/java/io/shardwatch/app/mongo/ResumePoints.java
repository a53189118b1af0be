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
public final class ResumePoints implements AutoCloseable {
  /** InvalidResumeToken, ChangeStreamFatalError and ChangeStreamHistoryLost. */
  private static final Set<Integer> LOST = Set.of(260, 280, 286);

  private static final long AWAIT_MILLIS = 200;
  private static final int MAX_READS = 50;

  private final MongoUri uri;
  private final Scope scope;
  private final MongoClient client;

  public ResumePoints(MongoUri uri, Scope scope) {
    this.uri = uri;
    this.scope = scope;
    client = uri.connect();
  }

  public BsonDocument now(Feed feed) {
    var nothing = List.of(BsonDocument.parse("{$match: {operationType: 'none'}}"));
    try (var stream = watch(feed, nothing).cursor()) {
      // The driver has no token before this.
      stream.tryNext();
      return requireNonNull(stream.getResumeToken());
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }

  /** True once the oplog has rolled past the token, or a shard that it needs has been removed. */
  public boolean isLost(Feed feed, BsonDocument token) {
    ClusterTime from = timeOf(token);
    try (var stream =
        watch(feed, ChangePipeline.of(scope)).startAfter(token).batchSize(1).cursor()) {
      // A shard's refusal only comes with a read, and the stream moves once all have answered.
      for (int i = 0; i < MAX_READS && stream.tryNext() == null; i++) {
        BsonDocument reached = stream.getResumeToken();
        if (reached != null && timeOf(reached).isAfter(from)) {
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

  @Override
  public void close() {
    client.close();
  }

  private ChangeStreamIterable<RawBsonDocument> watch(Feed feed, List<BsonDocument> pipeline) {
    return ChangeStreams.on(client, feed.database(), pipeline)
        .maxAwaitTime(AWAIT_MILLIS, TimeUnit.MILLISECONDS);
  }
}
