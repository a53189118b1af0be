package io.shardwatch.connectors.stored;

import com.mongodb.client.MongoClient;
import io.shardwatch.model.Slices;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.mongo.polls.LoadPoll;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Polls reads and operation time as each slice begins, by the cluster's clock. */
public final class LoadPoller {
  private static final long SLICE_MILLIS = 1000L * Slices.SECONDS;
  private static final long IDLE_MILLIS = 500;

  /** Keeps a poll that is a little early out of the slice before. */
  private static final long AFTER_THE_START_MILLIS = 200;

  /** A rate over less would be mostly noise. */
  private static final long MIN_PAUSE_MILLIS = 2000;

  private final CounterReads counters;
  private final CounterPoll poll;
  private long dueAt = millis();

  public LoadPoller(MongoClient client, Scope scope) {
    this(client, scope, new Inventory(new MongoReads(client), scope));
  }

  LoadPoller(MongoClient client, Scope scope, Inventory inventory) {
    counters = new MongoCounterReads(new MongoReads(client), scope);
    poll = new CounterPoll(counters, inventory, scope, LoadPoller::millis);
  }

  /** Takes a poll if one is due, and otherwise waits for up to half a second. */
  public Optional<LoadPoll> next() throws InterruptedException {
    long early = dueAt - millis();
    if (early > 0) {
      Thread.sleep(Math.min(early, IDLE_MILLIS));
      return Optional.empty();
    }
    Long now = Reading.of(counters::epochMillis).value();
    if (now == null) {
      dueAt = millis() + MIN_PAUSE_MILLIS;
      return Optional.empty();
    }
    long pause = SLICE_MILLIS - now % SLICE_MILLIS + AFTER_THE_START_MILLIS;
    dueAt = millis() + (pause < MIN_PAUSE_MILLIS ? pause + SLICE_MILLIS : pause);
    return Optional.of(poll.take(Slices.startOf(now / 1000)));
  }

  /** On a clock that never goes back. */
  static long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
