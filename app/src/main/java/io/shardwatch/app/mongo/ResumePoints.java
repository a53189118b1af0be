package io.shardwatch.app.mongo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.mongodb.MongoException;
import com.mongodb.ReadPreference;
import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCluster;
import com.mongodb.client.MongoDatabase;
import io.shardwatch.connectors.ChangePipeline;
import io.shardwatch.connectors.Feed;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.ResumeTokens;
import io.shardwatch.model.mongo.event.Scope;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;

/** Asks MongoDB where a feed's change stream is now, and whether it can go on from earlier. */
public final class ResumePoints implements AutoCloseable {
  /** Where a stream starts, and the members that can serve it from there. */
  public record Start(BsonDocument token, Members members) {
    public ClusterTime time() {
      return timeOf(token);
    }
  }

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

  /** By the primaries, since a secondary's present may be in the past. */
  public Start now(Feed feed) {
    var nothing = List.of(BsonDocument.parse("{$match: {operationType: 'none'}}"));
    try (var stream =
        watch(client.withReadPreference(ReadPreference.primary()), feed, nothing).cursor()) {
      // The driver has no token before this.
      stream.tryNext();
      return new Start(requireNonNull(stream.getResumeToken()), uri.streamMembers());
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }

  /**
   * A start from which the stream has every event of that time and later. An event's own token
   * would not do, since it fails once a changed pipeline leaves that event out.
   *
   * @return empty once the oplog has rolled past that time, or a shard of that time has been
   *     removed
   */
  public Optional<Start> from(Feed feed, ClusterTime time) {
    Optional<Start> preferred = from(feed, time, uri.streamMembers());
    // A secondary that was rebuilt lately has a shorter oplog than its primary.
    return preferred.isEmpty() && uri.streamMembers() == Members.SECONDARIES
        ? from(feed, time, Members.AS_IN_THE_URI)
        : preferred;
  }

  private Optional<Start> from(Feed feed, ClusterTime time, Members members) {
    try {
      MongoCluster cluster = members.of(client);
      BsonDocument token = tokenAt(cluster, feed, time);
      probe(cluster, feed, token);
      return Optional.of(new Start(token, members));
    } catch (MongoException e) {
      if (LOST.contains(e.getCode())) {
        return Optional.empty();
      }
      throw Preflight.explain(uri, e);
    }
  }

  /** An empty first batch ends at the stream's start. The driver would read on at once. */
  private BsonDocument tokenAt(MongoCluster cluster, Feed feed, ClusterTime time) {
    BsonDocument options =
        BsonDocument.parse("{showExpandedEvents: true}")
            .append("startAtOperationTime", time.toTimestamp())
            .append("allChangesForCluster", BsonBoolean.valueOf(feed.database() == null));
    MongoDatabase database = cluster.getDatabase(requireNonNullElse(feed.database(), "admin"));
    try (ClientSession session = client.startSession()) {
      BsonDocument cursor =
          database
              .runCommand(
                  session,
                  BsonDocument.parse("{aggregate: 1, cursor: {batchSize: 0}}")
                      .append(
                          "pipeline",
                          new BsonArray(List.of(new BsonDocument("$changeStream", options)))),
                  cluster.getReadPreference(),
                  BsonDocument.class)
              .getDocument("cursor");
      database.runCommand(
          session,
          BsonDocument.parse("{killCursors: '$cmd.aggregate'}")
              .append("cursors", new BsonArray(List.of(cursor.getInt64("id")))),
          cluster.getReadPreference());
      BsonDocument token = cursor.getDocument("postBatchResumeToken");
      if (timeOf(token).isAfter(time)) {
        throw new IllegalStateException("MongoDB began a change stream later than it was asked to");
      }
      return token;
    }
  }

  /** A shard's refusal only comes with a read, and the stream moves once all have answered. */
  private void probe(MongoCluster cluster, Feed feed, BsonDocument token) {
    try (var stream =
        watch(cluster, feed, ChangePipeline.of(scope)).startAfter(token).batchSize(1).cursor()) {
      for (int i = 0; i < MAX_READS && stream.tryNext() == null; i++) {
        BsonDocument reached = stream.getResumeToken();
        if (reached != null && timeOf(reached).isAfter(timeOf(token))) {
          break;
        }
      }
    }
  }

  public static ClusterTime timeOf(BsonDocument token) {
    return ResumeTokens.timeIn(token.toJson()).orElseThrow();
  }

  @Override
  public void close() {
    client.close();
  }

  private static ChangeStreamIterable<RawBsonDocument> watch(
      MongoCluster cluster, Feed feed, List<BsonDocument> pipeline) {
    return ChangeStreams.on(cluster, feed.database(), pipeline)
        .maxAwaitTime(AWAIT_MILLIS, TimeUnit.MILLISECONDS);
  }
}
