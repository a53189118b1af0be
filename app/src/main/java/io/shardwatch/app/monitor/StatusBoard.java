package io.shardwatch.app.monitor;

import io.shardwatch.app.query.Health;
import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.engine.Status;
import io.shardwatch.streams.MonitorListener;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest word from the topology. It uses the wall clock only to notice silence. */
public final class StatusBoard implements MonitorListener {
  private static final Logger LOG = LoggerFactory.getLogger(StatusBoard.class);

  /** An idle shard moves the change stream on only every 10 s. */
  static final Duration FEED_STALE_AFTER = Duration.ofSeconds(60);

  static final Duration CATALOG_STALE_AFTER = Duration.ofSeconds(30);

  private static final int MAX_REASONS_LOGGED = 50;

  private final InstantSource clock;
  private final Consumer<Status> onTakeOver;
  private final Set<String> reasonsLogged = new HashSet<>();

  private @Nullable Status status;
  private boolean running;
  private boolean feedSeen;
  private ClusterTime catalogTime = ClusterTime.BEGINNING;
  private List<String> silentShards = List.of();
  private Instant feedMoved = Instant.EPOCH;
  private Instant catalogMoved = Instant.EPOCH;

  /**
   * @param onTakeOver gets the stored status when the judge starts on this instance
   */
  public StatusBoard(InstantSource clock, Consumer<Status> onTakeOver) {
    this.onTakeOver = onTakeOver;
    this.clock = clock;
  }

  @Override
  public synchronized void judged(
      Status latest, ClusterTime catalogCompleteAsOf, List<String> silent) {
    if (status == null) {
      onTakeOver.accept(latest);
    }
    if (status == null || latest.time() != status.time()) {
      feedSeen = status != null;
      feedMoved = clock.instant();
    }
    if (status == null || !catalogCompleteAsOf.equals(catalogTime)) {
      catalogMoved = clock.instant();
    }
    status = latest;
    catalogTime = catalogCompleteAsOf;
    silentShards = silent;
  }

  @Override
  public synchronized void judgeClosed() {
    status = null;
  }

  @Override
  public synchronized void rejected(String partition, long offset, String reason) {
    if (reasonsLogged.size() < MAX_REASONS_LOGGED && reasonsLogged.add(reason)) {
      LOG.warn(
          "Sent {} offset {} to the dead-letter topic, as will be any like it: {}",
          partition,
          offset,
          reason);
    }
  }

  synchronized void running(boolean nowRunning) {
    running = nowRunning;
  }

  public synchronized Health health() {
    Instant now = clock.instant();
    boolean judging = status != null;
    long lag =
        status == null || status.time() == 0
            ? 0
            : Math.max(0, now.getEpochSecond() - status.time());
    boolean catalogStale = judging && now.isAfter(catalogMoved.plus(CATALOG_STALE_AFTER));
    return new Health(
        status,
        running,
        feedSeen,
        judging && now.isAfter(feedMoved.plus(FEED_STALE_AFTER)),
        catalogStale,
        lag,
        // They come with the catalog, so they are as old as that.
        judging && !catalogStale ? silentShards : List.of());
  }
}
