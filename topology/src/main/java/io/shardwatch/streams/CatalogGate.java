package io.shardwatch.streams;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.routing.Catalog;
import java.time.Duration;
import java.time.Instant;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Holds a write back until the catalog covers its time. All folds of a process share it, so that a
 * stalled catalog is waited for only once, which one transaction can outlast.
 */
final class CatalogGate {
  private static final long POLL_MILLIS = 10;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** After an outage the catalog connector starts by reading everything, and nothing is urgent. */
  private static final Duration PATIENCE_WITH_A_BACKLOG = Duration.ofSeconds(40);

  private final Catalog catalog;
  private volatile ClusterTime gaveUpAt = ClusterTime.BEGINNING;

  CatalogGate(Catalog catalog) {
    this.catalog = catalog;
  }

  void await(ClusterTime time) {
    if (!time.isAfter(catalog.completeAsOf()) || gaveUpAt.isAfter(catalog.completeAsOf())) {
      return;
    }
    Instant start = Instant.now();
    boolean backlog = Instant.ofEpochSecond(time.seconds()).plus(PATIENCE).isBefore(start);
    long deadline = System.nanoTime() + (backlog ? PATIENCE_WITH_A_BACKLOG : PATIENCE).toNanos();
    while (time.isAfter(catalog.completeAsOf())) {
      if (System.nanoTime() - deadline >= 0) {
        gaveUpAt = time;
        return;
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }
}
