package io.shardwatch.app.monitor;

import io.shardwatch.model.Labels;
import io.shardwatch.model.judge.Status;
import org.jspecify.annotations.Nullable;

/**
 * Whether the monitor's silence can be trusted.
 *
 * @param status null while starting, and on an instance that does not run the judge
 * @param lagSeconds from the last judged slice to the wall clock
 */
public record Health(
    @Nullable Status status,
    boolean running,
    boolean feedSeen,
    boolean feedStale,
    boolean catalogStale,
    long catalogTime,
    long lagSeconds) {
  private static final long BEHIND_SECONDS = 120;

  /** The worst thing that is true. Only {@code watching} means that all rules are in force. */
  public String state() {
    if (status == null) {
      return running ? "folding" : "starting";
    }
    if (feedStale) {
      return "feed_stale";
    }
    if (catalogStale) {
      return "catalog_stale";
    }
    if (!feedSeen) {
      return "waiting_for_feed";
    }
    return lagSeconds > BEHIND_SECONDS ? "catching_up" : Labels.of(status.state());
  }
}
