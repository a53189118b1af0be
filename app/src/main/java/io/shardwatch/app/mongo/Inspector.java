package io.shardwatch.app.mongo;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.MongoServerException;
import com.mongodb.client.MongoClient;
import io.shardwatch.connectors.stored.ConfigLogs;
import io.shardwatch.connectors.stored.Definition;
import io.shardwatch.connectors.stored.ResourceReader;
import io.shardwatch.connectors.stored.StoredReader;
import io.shardwatch.model.BadInputException;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Slices;
import io.shardwatch.model.engine.FeedExcerpt;
import io.shardwatch.model.engine.check.Inspection;
import io.shardwatch.model.mongo.event.FeedDecoder;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.key.BsonBytes;
import io.shardwatch.model.mongo.routing.Catalog;
import io.shardwatch.model.mongo.routing.Resources;
import io.shardwatch.model.mongo.routing.StoredCollection;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Fold;
import io.shardwatch.model.summary.fold.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Takes one look at a cluster: listens to its writes, and meanwhile reads what it stores. */
public record Inspector(MongoUri uri, Scope scope, Preflight checked) {
  public static final Duration MAX_DURATION = Duration.ofMinutes(10);
  private static final int MAX_EVENTS = 1_000_000;

  /** An idle shard moves the change stream on only every 10 s. */
  private static final Duration STREAM_ALLOWANCE = Duration.ofSeconds(20);

  /** However short the listening, collections are read for this long. */
  private static final Duration MIN_READING_TIME = Duration.ofSeconds(45);

  /** How far a look has come. */
  public record Progress(long secondsHeard, long seconds, long events, int read, int collections) {}

  /** At every collection in scope, for at least that reading time, and at the balancer's logs. */
  public Inspection atAll(Duration duration, Duration reading, Consumer<Progress> progress) {
    return inspection(duration, reading, progress, null, StoredReader.USUAL_DOCUMENTS);
  }

  /** At one collection, with a sample of that many documents, and at the cluster's resources. */
  public Inspection at(
      String namespace, int documents, Duration duration, Consumer<Progress> progress) {
    return inspection(duration, MIN_READING_TIME, progress, namespace, documents);
  }

  private Inspection inspection(
      Duration duration,
      Duration readFor,
      Consumer<Progress> progress,
      @Nullable String only,
      int documents) {
    long seconds = Slices.startOf(duration.toSeconds() + Slices.SECONDS - 1);
    long from = Slices.startOf(checked.snapshot().at().seconds());

    var catalog = new Catalog();
    try (MongoClient client = uri.connect();
        var feed =
            new LiveFeed(
                client, uri.streamMembers(), scope, checked.databases(), ClusterTime.of(from, 0));
        var polls = only == null ? new LivePolls(client, scope) : null) {
      var reader = new StoredReader(client, scope);
      Instant readUntil = Instant.now().plus(Collections.max(List.of(duration, readFor)));
      List<String> namespaces = only == null ? reader.namespaces() : existing(only, reader);
      Queue<StoredCollection> read = new ConcurrentLinkedQueue<>();
      CompletableFuture<Resources> reading =
          CompletableFuture.supplyAsync(
              () -> {
                namespaces.stream()
                    .takeWhile(namespace -> Instant.now().isBefore(readUntil))
                    .forEach(namespace -> read.add(reader.read(namespace, documents)));
                return only == null ? Resources.UNKNOWN : new ResourceReader(client, scope).read();
              },
              task -> new Thread(task, "stored-reader").start());
      FeedExcerpt excerpt =
          listen(
              feed,
              catalog,
              from,
              seconds,
              (reached, events) ->
                  progress.accept(
                      new Progress(reached, seconds, events, read.size(), namespaces.size())));
      if (polls != null) {
        // They are all here, so each can count for the slice that it measured, and not the next.
        polls
            .finish()
            .forEach(poll -> catalog.polls().put(poll.inSlice(poll.slice() - Slices.SECONDS)));
      }
      catalog.apply(reading.join().entry());
      read.forEach(collection -> collection.addTo(catalog));
      boolean sharded = checked.snapshot().membership().sharded();
      return new Inspection(
          catalog,
          scope,
          namespaces,
          excerpt,
          only == null && sharded ? ConfigLogs.ofTheBalancer(client, excerpt.until()) : null);
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }

  /**
   * @param progress is told the seconds heard and the events so far
   */
  private FeedExcerpt listen(
      LiveFeed feed, Catalog catalog, long from, long seconds, BiConsumer<Long, Long> progress) {
    List<Summary> summaries = new ArrayList<>();
    var fold = new Fold("look", catalog, scope, Shelves.onHeap(), summaries::add);
    Instant end = Instant.now().plusSeconds(seconds).plus(STREAM_ALLOWANCE);
    long events = 0;
    long reached = from;
    while (reached < from + seconds && events < MAX_EVENTS && Instant.now().isBefore(end)) {
      List<RawBsonDocument> batch = feed.nextEvents();
      // After the events, so that it knows of the migrations before them.
      feed.nextRouting().forEach(catalog::apply);

      for (RawBsonDocument event : batch) {
        fold.accept(FeedDecoder.decode(null, BsonBytes.of(event)), events++);
      }
      reached = Math.max(from, Math.min(from + seconds, feed.reached().seconds()));
      progress.accept(reached - from, events);
    }
    fold.finish();
    return FeedExcerpt.of(summaries, from, reached);
  }

  private List<String> existing(String namespace, StoredReader reader) {
    if (!reader.namespaces().contains(namespace)) {
      throw new BadInputException(
          uri
              + " has no collection "
              + namespace
              + " that this user may list; check its spelling and case. Views and time-series"
              + " collections cannot be reviewed");
    }
    return List.of(namespace);
  }

  /** None if they cannot be listed. A look then says what is wrong. */
  public static List<String> indexedFields(MongoUri uri, String namespace) {
    var name = new MongoNamespace(namespace);
    try (MongoClient client = uri.connect()) {
      return Definition.of(
              client
                  .getDatabase(name.getDatabaseName())
                  .getCollection(name.getCollectionName())
                  .listIndexes(BsonDocument.class)
                  .maxTime(10, TimeUnit.SECONDS)
                  .into(new ArrayList<>()))
          .fields();
    } catch (MongoServerException refused) {
      return List.of();
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }
}
