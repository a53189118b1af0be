package io.shardwatch.app.mongo;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import io.shardwatch.app.files.Recording;
import io.shardwatch.app.files.StoredFile;
import io.shardwatch.connectors.stored.ResourceReader;
import io.shardwatch.connectors.stored.StoredReader;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongPredicate;
import org.bson.RawBsonDocument;

/**
 * Copies a cluster's change stream, its routing table, its load and what it stores into a
 * recording.
 */
public record Recorder(MongoUri uri, Scope scope, Preflight checked, Recording recording) {
  /** After Ctrl-C a process has a minute to end. */
  private static final Duration STORED_READING_TIME = Duration.ofSeconds(30);

  /**
   * @param goOn is told the number of events about once a second, and ends the recording
   * @return the number of events
   */
  public long recordEvents(LongPredicate goOn) throws IOException {
    try (MongoClient client = uri.connect();
        var feed =
            new LiveFeed(
                client, uri.streamMembers(), scope, checked.databases(), checked.snapshot().at());
        var polls = new LivePolls(client, scope)) {
      long events = 0;
      saveRouting(feed);
      while (goOn.test(events)) {
        for (RawBsonDocument event : feed.nextEvents()) {
          recording.addEvent(event);
          events++;
        }
        saveRouting(feed);
        save(polls.drain());
        recording.flush();
      }
      save(polls.finish());
      return events;
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }

  /** Saves indexes, sizes and samples, and returns for how many collections time ran out. */
  public int recordStored() throws IOException {
    Instant end = Instant.now().plus(STORED_READING_TIME);
    try (MongoClient client = uri.connect()) {
      recording.addStored(StoredFile.lineOf(new ResourceReader(client, scope).read()));
      var reader = new StoredReader(client, scope);
      Deque<String> unread = new ArrayDeque<>(reader.namespaces());
      while (!unread.isEmpty() && Instant.now().isBefore(end)) {
        recording.addStored(
            StoredFile.lineOf(reader.read(unread.remove(), StoredReader.USUAL_DOCUMENTS)));
      }
      return unread.size();
    } catch (MongoException e) {
      throw Preflight.explain(uri, e);
    }
  }

  private void save(List<LoadPoll> polls) throws IOException {
    for (LoadPoll poll : polls) {
      recording.addPoll(poll);
    }
  }

  private void saveRouting(LiveFeed feed) throws IOException {
    boolean onlyProgress = feed.nextRouting().size() == 1;
    if (!onlyProgress) {
      recording.addSnapshot(feed.lastRouting());
    }
  }
}
