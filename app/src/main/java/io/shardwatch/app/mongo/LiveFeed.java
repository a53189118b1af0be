package io.shardwatch.app.mongo;

import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCursor;
import io.shardwatch.connectors.ChangePipeline;
import io.shardwatch.connectors.StreamTime;
import io.shardwatch.connectors.catalog.CatalogReader;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.routing.CatalogDiff;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** A cluster's change events and routing table, read straight from it, without connectors. */
final class LiveFeed implements AutoCloseable {
  private static final long POLL_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long AWAIT_MILLIS = 500;

  /** Longer than the 10 s for which an idle shard holds a stream still. */
  private static final long MAX_STILL_NANOS = Duration.ofSeconds(14).toNanos();

  private final MongoClient client;
  private final Scope scope;
  private final List<String> databases;
  private final ClusterTime from;
  private final List<MongoCursor<RawBsonDocument>> streams = new ArrayList<>();
  private final CatalogReader catalog;
  private final CatalogDiff diff = new CatalogDiff();
  private Members members;
  private long movedAtNanos = System.nanoTime();

  /**
   * @param databases those that need a stream each; empty where one covers the cluster
   */
  LiveFeed(
      MongoClient client, Members members, Scope scope, List<String> databases, ClusterTime from) {
    this.client = client;
    this.members = members;
    this.scope = scope;
    this.databases = databases;
    this.from = from;
    catalog = new CatalogReader(client);
    for (int i = 0; i < Math.max(1, databases.size()); i++) {
      streams.add(open(i, null));
    }
  }

  private MongoCursor<RawBsonDocument> open(int index, @Nullable BsonDocument after) {
    ChangeStreamIterable<RawBsonDocument> stream =
        ChangeStreams.on(
                members.of(client),
                databases.isEmpty() ? null : databases.get(index),
                ChangePipeline.of(scope))
            .maxAwaitTime(
                Math.max(10, AWAIT_MILLIS / Math.max(1, databases.size())), TimeUnit.MILLISECONDS);
    return (after == null
            ? stream.startAtOperationTime(from.toTimestamp())
            : stream.startAfter(after))
        .withDocumentClass(RawBsonDocument.class)
        .cursor();
  }

  /** A short look cannot wait for a secondary that lags. */
  private void turnToPrimaries() {
    members = Members.AS_IN_THE_URI;
    for (int i = 0; i < streams.size(); i++) {
      try (MongoCursor<RawBsonDocument> still = streams.get(i)) {
        streams.set(i, open(i, StreamTime.tokenOf(still)));
      }
    }
  }

  /** What comes in about a second. Each collection's events are in order. */
  List<RawBsonDocument> nextEvents() {
    ClusterTime before = reached().max(from);
    List<RawBsonDocument> events = new ArrayList<>();
    for (long start = System.nanoTime(); System.nanoTime() - start < POLL_NANOS; ) {
      for (MongoCursor<RawBsonDocument> stream : streams) {
        for (RawBsonDocument event = stream.tryNext();
            event != null;
            event = stream.available() > 0 ? stream.next() : null) {
          events.add(event);
        }
      }
    }
    if (reached().isAfter(before)) {
      movedAtNanos = System.nanoTime();
    } else if (members == Members.SECONDARIES
        && System.nanoTime() - movedAtNanos > MAX_STILL_NANOS) {
      turnToPrimaries();
    }
    return events;
  }

  /** Every event before this time has been handed out. */
  ClusterTime reached() {
    return Collections.min(streams.stream().map(StreamTime::of).toList());
  }

  /** Reads the routing table, and gives what is new in it, which ends with its progress. */
  List<CatalogEntry> nextRouting() {
    return diff.next(Preflight.firstSnapshot(catalog));
  }

  /** As a document of a routing file. */
  BsonDocument lastRouting() {
    return catalog.lastDocument();
  }

  @Override
  public void close() {
    streams.forEach(MongoCursor::close);
  }
}
