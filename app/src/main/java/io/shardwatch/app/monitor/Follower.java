package io.shardwatch.app.monitor;

import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;
import io.shardwatch.app.support.Failure;
import io.shardwatch.model.engine.Status;
import io.shardwatch.streams.StoredJudge;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers from this instance's copy of the judge's store, wherever the judge runs. */
final class Follower {
  private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

  /** As often as the judge reports on its own instance. One page asks several times. */
  private static final Duration READ_AT_MOST_EVERY = Duration.ofSeconds(1);

  private final StoredJudge stored;
  private final StatusBoard own;
  private final StatusBoard copied = new StatusBoard(Clock.systemUTC(), status -> {});

  private Instant readAt = Instant.EPOCH;

  Follower(StoredJudge stored, StatusBoard own) {
    this.stored = stored;
    this.own = own;
  }

  /** Called every second, so that silence is noticed here too. */
  void follow() {
    try {
      refresh(false);
    } catch (RuntimeException fault) {
      // A restore changes the copy under its reader, which must not stop the monitor.
      LOG.warn("Could not read this instance's copy of the judge's store", fault);
      copied.judgeClosed();
    }
  }

  Health verdicts() {
    Health health = own.health();
    if (health.status() != null) {
      return health;
    }
    refresh(true);
    return copied.health();
  }

  <T> T ask(Function<StoredJudge, T> read) {
    try {
      // A copy that is being filled would pass for a collection without writes.
      if (own.health().status() != null || stored.time() > 0) {
        return read.apply(stored);
      }
    } catch (InvalidStateStoreException e) {
      throw new Failure(View.STARTING, e);
    }
    throw new Failure(View.STARTING);
  }

  /** Reading a whole status is costly, so between requests that is done once a slice. */
  private synchronized void refresh(boolean wholly) {
    Health health = own.health();
    copied.running(health.running());
    try {
      long time = health.status() == null ? stored.time() : 0;
      Status known = copied.health().status();
      if (time == 0) {
        copied.judgeClosed();
        return;
      }
      boolean due = wholly && Instant.now().isAfter(readAt.plus(READ_AT_MOST_EVERY));
      if (due || known == null || known.time() != time) {
        known = stored.view().status();
        readAt = Instant.now();
      }
      copied.judged(known, stored.catalog().completeAsOf(), stored.catalog().silentShards());
    } catch (InvalidStateStoreException moving) {
      copied.judgeClosed();
    }
  }
}
