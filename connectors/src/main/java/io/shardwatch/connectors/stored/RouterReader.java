package io.shardwatch.connectors.stored;

import com.mongodb.MongoClientSettings;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.connection.ServerDescription;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.polls.RouterPoll;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * Polls each mongos that the URI names, and connects to no other. It has a thread of its own, since
 * one that does not answer must delay no poll.
 */
public final class RouterReader implements AutoCloseable {

  /** The largest sections are left out. The client's time-out becomes the server's limit too. */
  private static final BsonDocument STATUS =
      BsonDocument.parse("{serverStatus: 1, metrics: 0, network: 0, tcmalloc: 0, transactions: 0}");

  /** A mongos reports every 10 s, and stays listed when it has gone. */
  private static final Bson RUNNING =
      BsonDocument.parse("{$expr: {$gt: ['$ping', {$subtract: ['$$NOW', 120000]}]}}");

  private static final int PATIENCE_SECONDS = 3;

  private final MongoClient shared;

  /** Sends each command to the {@link #target}. */
  private final MongoClient client;

  private final RouterCounters counters = new RouterCounters();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "shardwatch-routers"));
  private CompletableFuture<RouterPoll> reading =
      CompletableFuture.completedFuture(RouterPoll.NONE);
  private volatile @Nullable ServerAddress target;

  public RouterReader(MongoClient shared, MongoClientSettings settings) {
    this.shared = shared;
    client =
        MongoClients.create(
            MongoClientSettings.builder(settings)
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .applyToConnectionPoolSettings(pool -> pool.minSize(0))
                .applyToClusterSettings(
                    cluster ->
                        cluster.serverSelector(
                            all ->
                                all.getServerDescriptions().stream()
                                    .filter(one -> one.getAddress().equals(target))
                                    .toList()))
                .build());
  }

  /** The poll, with what has been read since the one before. Never blocks. */
  public LoadPoll addTo(LoadPoll poll) {
    if (!reading.isDone()) {
      return poll;
    }
    RouterPoll read = reading.exceptionally(failure -> RouterPoll.NONE).join();
    reading = CompletableFuture.supplyAsync(this::read, thread);
    return poll.with(read);
  }

  private RouterPoll read() {
    List<BsonDocument> statuses = new ArrayList<>();
    for (ServerDescription server : client.getClusterDescription().getServerDescriptions()) {
      if (server.isOk() && server.isShardRouter() && statuses.size() < RouterPoll.MAX_ROUTERS) {
        target = server.getAddress();
        Optional.ofNullable(
                Reading.of(() -> client.getDatabase("admin").runCommand(STATUS, BsonDocument.class))
                    .value())
            .ifPresent(statuses::add);
      }
    }
    // Without the list, a router that has stopped answering would pass for one that is gone.
    List<String> running = statuses.isEmpty() ? null : Reading.of(this::running).value();
    return running == null ? RouterPoll.NONE : counters.next(statuses, running);
  }

  private List<String> running() {
    return new MongoReads(shared)
        .database("config")
        .getCollection("mongos", BsonDocument.class)
        .find(RUNNING)
        .projection(new BsonDocument("_id", BsonBoolean.TRUE))
        .limit(2 * RouterPoll.MAX_ROUTERS)
        .maxTime(PATIENCE_SECONDS, TimeUnit.SECONDS)
        .map(router -> router.getString("_id").getValue())
        .into(new ArrayList<>());
  }

  @Override
  public void close() {
    thread.shutdownNow();
    client.close();
  }
}
