package io.shardwatch.streams;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.routing.Catalog;
import java.time.Duration;
import org.apache.kafka.common.errors.InterruptException;

/** Holds a write back until the catalog covers its time, but waits for a stalled one only once. */
final class CatalogGate {
  private static final long POLL_MILLIS = 10;

  private final Catalog catalog;
  private final Duration patience;
  private ClusterTime gaveUpAt = ClusterTime.BEGINNING;

  CatalogGate(Catalog catalog, Duration patience) {
    this.catalog = catalog;
    this.patience = patience;
  }

  void await(ClusterTime time) {
    if (!time.isAfter(catalog.completeAsOf()) || gaveUpAt.isAfter(catalog.completeAsOf())) {
      return;
    }
    long start = System.nanoTime();
    while (time.isAfter(catalog.completeAsOf())) {
      if (System.nanoTime() - start >= patience.toNanos()) {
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
