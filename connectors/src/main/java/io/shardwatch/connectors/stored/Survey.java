package io.shardwatch.connectors.stored;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Visits the collections in turn, for their details and their samples, and slows with the server.
 */
final class Survey {
  private static final long ROUND_SECONDS = 60;

  /** For a first read that failed, and after a change: orphans are counted a moment later. */
  private static final long RECHECK_SECONDS = 10;

  /** Visits take one second in this many at most, so a server that answers slowly gets fewer. */
  private static final int SECONDS_PER_BUSY_SECOND = 5;

  private static final int BURST_BUSY_SECONDS = 30;

  private static final int SECONDS_PER_IDLE_VISIT = 5;

  private final Reads reads;
  private final Inventory inventory;
  private final LongSupplier clock;
  private final QueryPoll queries;
  private final DetailsLog details;
  private final @Nullable Sampler sampler;
  private final PollSchedule keyed = new PollSchedule(1);
  private final PollSchedule unkeyed = new PollSchedule(1);
  private final PollSchedule idle = new PollSchedule(SECONDS_PER_IDLE_VISIT);
  private final Budget busyTime = new Budget(BURST_BUSY_SECONDS * SECONDS_PER_BUSY_SECOND);

  /**
   * @param sampler null where no samples are wanted
   * @param clock in milliseconds; it never goes back
   */
  Survey(
      Reads reads,
      Inventory inventory,
      DetailsLog details,
      @Nullable Sampler sampler,
      LongSupplier clock) {
    this.reads = reads;
    this.inventory = inventory;
    this.details = details;
    this.sampler = sampler;
    this.clock = clock;
    queries = new QueryPoll(reads, clock);
  }

  /** Makes the next visits, and says whether any was due. */
  boolean advance() {
    Map<String, Watched> collections = inventory.refresh(now());
    queries.advance(collections);
    details.keepOnly(collections.keySet());
    if (sampler != null) {
      sampler.withdrawAll(inventory::isGone);
    }
    return !busyTime.isSpent(now()) && takeTurns(collections, now());
  }

  private boolean takeTurns(Map<String, Watched> collections, long now) {
    // Small collections fill quickly, so busy ones are looked at as often as their number allows.
    long quickRound =
        Math.min(ROUND_SECONDS, Math.max(PollSchedule.SOON_SECONDS, collections.size()));
    boolean any = false;
    for (PollSchedule schedule : List.of(keyed, unkeyed, idle)) {
      Map<String, Object> versions = new HashMap<>();
      collections.values().stream()
          .filter(collection -> rotaOf(collection, now).equals(schedule))
          .forEach(collection -> versions.put(collection.namespace(), versionOf(collection)));
      schedule.update(versions, now);
      PollSchedule.Turn turn = schedule.next(now).orElse(null);
      if (turn != null) {
        Watched collection = requireNonNull(collections.get(turn.name()));
        long unsettled = schedule.equals(idle) ? ROUND_SECONDS : quickRound;
        schedule.done(turn, now, visit(collection, turn.changed(), unsettled));
        any = true;
      }
    }
    return any;
  }

  /** Thousands of idle or unsharded collections must not make the others' rounds longer. */
  private PollSchedule rotaOf(Watched collection, long now) {
    if (inventory.isIdle(collection.namespace(), now)) {
      return idle;
    }
    return collection.hasKey() ? keyed : unkeyed;
  }

  /** A migration changes the bytes on each shard, and new queries can call for another sample. */
  private Object versionOf(Watched collection) {
    String namespace = collection.namespace();
    return List.of(collection, inventory.lastLogged(namespace), queries.of(namespace));
  }

  /**
   * Returns the seconds until the next visit.
   *
   * @param unsettled those seconds while its sample is small or missing
   */
  private long visit(Watched collection, boolean changed, long unsettled) {
    long start = clock.getAsLong();
    long now = now();
    Visit visit = Visit.to(collection, reads, queries.of(collection.namespace()));
    long pause = details.add(visit, now) && !changed ? ROUND_SECONDS : RECHECK_SECONDS;
    boolean settled = sampler == null || sampler.consider(visit, inventory.isSharded(), now);
    busyTime.charge(now, SECONDS_PER_BUSY_SECOND * (clock.getAsLong() - start) / 1000.0);
    return settled ? pause : Math.min(pause, unsettled);
  }

  private long now() {
    return Math.floorDiv(clock.getAsLong(), 1000);
  }
}
