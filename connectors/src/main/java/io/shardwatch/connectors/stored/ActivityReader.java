package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNullElse;

import com.mongodb.client.MongoClient;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import io.shardwatch.model.mongo.routing.Activity;
import io.shardwatch.model.mongo.routing.CatalogEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Follows migrations, index builds, reshards and clients. It has a thread of its own, since it asks
 * every shard, and one that does not answer must delay no poll.
 */
public final class ActivityReader implements AutoCloseable {
  private static final long EVERY_SECONDS = 10;

  /** No round number, so that the looks do not fall in step with an application's own timer. */
  private static final long CLIENTS_EVERY_MILLIS = 1730;

  /** The shards are asked in every third round, and in each while something is running. */
  private static final int ROUNDS_PER_LOOK = 3;

  /** An idle cluster then costs the config servers this many entries a round. */
  private static final int BATCH = 5;

  private final MongoReads server;
  private final Scope scope;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "shardwatch-activity"));

  /** While Kafka takes no records, further ones are dropped. */
  private final BlockingQueue<CatalogEntry> unsent =
      new LinkedBlockingQueue<>(ConfigLogs.MAX_ENTRIES);

  private final ClientSampler clients;
  private @Nullable BsonValue newestLogged;
  private int roundsUntilALook;

  @SuppressWarnings("FutureReturnValueIgnored") // A reading catches all that can go wrong.
  public ActivityReader(MongoClient client, Scope scope) {
    this.scope = scope;
    server = new MongoReads(client);
    clients = new ClientSampler(() -> onEveryShard(ClientSampler.PIPELINE), scope);
    thread.scheduleWithFixedDelay(clients::advance, 0, CLIENTS_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    thread.scheduleWithFixedDelay(
        () ->
            Stream.of(Reading.of(this::ended), Reading.of(this::running))
                .forEach(reading -> hold(requireNonNullElse(reading.value(), List.of()))),
        0,
        EVERY_SECONDS,
        TimeUnit.SECONDS);
  }

  /** What has been read since the last call. Never blocks. */
  public List<CatalogEntry> take() {
    List<CatalogEntry> entries = new ArrayList<>();
    unsent.drainTo(entries);
    return entries;
  }

  /**
   * The poll, with the operations that were seen in progress since the one before. Never blocks.
   */
  public LoadPoll withClients(LoadPoll poll) {
    return clients.addTo(poll);
  }

  private void hold(List<Activity> found) {
    found.stream()
        .filter(activity -> scope.accepts(activity.namespace()))
        .map(CatalogEntry.Logged::new)
        .forEach(unsent::offer);
  }

  /** Walks back through the log to the entry that was newest the last time. */
  private List<Activity> ended() {
    List<BsonDocument> unread = new ArrayList<>();
    try (var log =
        ConfigLogs.fromTheEnd(server, "changelog", ActivityRecords.DETAILS, ConfigLogs.MAX_ENTRIES)
            .batchSize(newestLogged == null ? ConfigLogs.MAX_ENTRIES : BATCH)
            .cursor()) {
      while (log.hasNext()) {
        BsonDocument entry = log.next();
        if (Objects.equals(entry.get("_id"), newestLogged)) {
          break;
        }
        unread.add(entry);
      }
    }
    newestLogged = unread.isEmpty() ? newestLogged : unread.get(0).get("_id");
    Collections.reverse(unread);
    return ActivityRecords.ended(unread);
  }

  private List<Activity> running() {
    // Taken first, so that work which ends during the reads is not dated after its end.
    long millis = server.hello().getDateTime("localTime").getValue();
    List<String> reshards =
        server
            .database("config")
            .getCollection("reshardingOperations")
            .distinct(
                "ns",
                BsonDocument.parse(
                    "{state: {$nin: ['committing', 'aborting', 'done', 'quiesced']}}"),
                String.class)
            .maxTime(MongoReads.MAX_SECONDS, TimeUnit.SECONDS)
            .into(new ArrayList<>());
    if (reshards.isEmpty() && roundsUntilALook-- > 0) {
      return List.of();
    }
    List<BsonDocument> operations =
        requireNonNullElse(
            Reading.of(() -> onEveryShard(ActivityRecords.OPERATIONS)).value(), List.of());
    roundsUntilALook = operations.isEmpty() ? ROUNDS_PER_LOOK - 1 : 0;
    return ActivityRecords.running(reshards, operations, millis);
  }

  private List<BsonDocument> onEveryShard(List<BsonDocument> pipeline) {
    return server
        .database("admin")
        .aggregate(pipeline, BsonDocument.class)
        .maxTime(MongoReads.MAX_SECONDS, TimeUnit.SECONDS)
        .into(new ArrayList<>());
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
