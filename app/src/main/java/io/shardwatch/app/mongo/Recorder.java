package io.shardwatch.app.mongo;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCursor;
import io.shardwatch.app.files.Recording;
import io.shardwatch.connectors.ChangePipeline;
import io.shardwatch.connectors.catalog.CatalogReader;
import io.shardwatch.model.event.Scope;
import io.shardwatch.model.routing.CatalogDiff;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import org.bson.RawBsonDocument;

/** Copies the change stream, and the routing table whenever it changes, into a recording. */
public final class Recorder {
  private static final long POLL_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long AWAIT_MILLIS = 500;

  private final CatalogReader catalog;
  private final CatalogDiff diff = new CatalogDiff();
  private final Recording recording;

  private Recorder(CatalogReader catalog, Recording recording) {
    this.catalog = catalog;
    this.recording = recording;
  }

  /**
   * @param goOn is told the number of events about once a second, and ends the recording
   * @return the number of events
   */
  public static long record(
      MongoUri uri, Scope scope, Preflight checked, Recording recording, LongPredicate goOn)
      throws IOException {
    String database = checked.databases().isEmpty() ? null : checked.databases().get(0);
    try (MongoClient client = uri.connect();
        var stream =
            ChangeStreams.on(client, database, ChangePipeline.of(scope))
                .startAtOperationTime(checked.snapshot().at().toTimestamp())
                .maxAwaitTime(AWAIT_MILLIS, TimeUnit.MILLISECONDS)
                .withDocumentClass(RawBsonDocument.class)
                .cursor()) {
      return new Recorder(new CatalogReader(client), recording).copy(stream, goOn);
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }

  private long copy(MongoCursor<RawBsonDocument> stream, LongPredicate goOn) throws IOException {
    long events = 0;
    saveRouting();
    while (goOn.test(events)) {
      for (long start = System.nanoTime(); System.nanoTime() - start < POLL_NANOS; ) {
        RawBsonDocument event = stream.tryNext();
        if (event != null) {
          recording.addEvent(event);
          events++;
        }
      }
      saveRouting();
      recording.flush();
    }
    return events;
  }

  private void saveRouting() throws IOException {
    boolean onlyProgress = diff.next(Preflight.firstSnapshot(catalog)).size() == 1;
    if (!onlyProgress) {
      recording.addSnapshot(catalog.lastDocument());
    }
  }
}
