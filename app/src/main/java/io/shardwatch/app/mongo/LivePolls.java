package io.shardwatch.app.mongo;

import com.mongodb.client.MongoClient;
import io.shardwatch.connectors.stored.LoadPoller;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Polls reads and operation time on a thread of its own, so that the events never wait for it. */
final class LivePolls implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Queue<LoadPoll> taken = new ConcurrentLinkedQueue<>();
  private final Thread thread;
  private volatile boolean stopped;

  LivePolls(MongoClient client, Scope scope) {
    var poller = new LoadPoller(client, scope);
    thread = new Thread(() -> run(poller), "load-poller");
    thread.setDaemon(true);
    thread.start();
  }

  /** Those taken since the last call. */
  List<LoadPoll> drain() {
    return Stream.generate(taken::poll).takeWhile(Objects::nonNull).toList();
  }

  /** Stops, and gives the rest, with one that is under way. */
  List<LoadPoll> finish() {
    stopped = true;
    try {
      thread.join(PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return drain();
  }

  private void run(LoadPoller poller) {
    try {
      while (!stopped) {
        poller.next().ifPresent(taken::add);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    stopped = true;
    thread.interrupt();
  }
}
