package io.shardwatch.model.judge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.Limits;
import io.shardwatch.model.Slices;
import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.alert.AlertBook;
import io.shardwatch.model.fold.Summary;
import io.shardwatch.model.routing.Catalog;
import io.shardwatch.model.routing.ClusterShape;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds summaries until their slice is complete, then judges the slices in order. What it decides
 * depends only on the summaries, not on how they were split or when they came.
 */
public final class Judge {

  /**
   * @param start the first slice judged, or the first after the last gap
   * @param next the first slice not yet judged
   */
  record Clock(long start, long next) {}

  private static final String CLOCK = "clock";

  private final Catalog catalog;
  private final Shelf<Clock> clocks;
  private final Shelf<Summary.Writes> pending;
  private final Totals totals;
  private final Gaps gaps;
  private final LoadWindow load;
  private final KeyWindows keys;
  private final AlertBook alerts;
  private final ShardJudge shardJudge;
  private final KeyJudge keyJudge;

  public Judge(RuleSettings settings, Catalog catalog, Shelves shelves, Consumer<Alert> output) {
    this.catalog = catalog;
    clocks = shelves.openMirrored(CLOCK, Clock.class);
    pending = shelves.open("pending", Summary.Writes.class);
    totals = new Totals(shelves);
    gaps = new Gaps(shelves);
    load = new LoadWindow(shelves, settings.shards().windowSeconds());
    keys = new KeyWindows(shelves, settings.keys());
    alerts = new AlertBook(shelves, settings.debounce(), output);
    keyJudge = new KeyJudge(settings, catalog, keys, alerts, shelves);
    shardJudge = new ShardJudge(settings, keyJudge, alerts, shelves);
  }

  public void accept(Summary summary) {
    Clock clock = clocks.get(CLOCK);
    if (summary instanceof Summary.Writes given) {
      Summary.Writes writes =
          tracks(given.namespace()) ? given : given.countsAs(Limits.OTHER_COLLECTIONS);
      boolean late = clock != null && writes.slice() < clock.next;
      totals.add(writes, late);
      if (late || (clock != null && writes.slice() == clock.next)) {
        // No verdict is reopened, but the windows that still reach back that far gain the writes.
        // Nor need the slice that is judged next wait on disk.
        addToWindows(writes);
      } else {
        pending.merge(
            Slices.key(writes.slice()) + writes.namespace(), writes, Summary.Writes::plus);
      }
    } else if (summary instanceof Summary.Mark mark) {
      totals.add(mark.skipped());
      gaps.accept(mark);
      load.addUnreadable(mark.frontier(), mark.skipped().rejected());
    } else if (summary instanceof Summary.Dropped dropped) {
      totals.add(dropped);
    } else if (summary instanceof Summary.Gap gap) {
      gaps.accept(gap);
    }
  }

  /** False for a collection beyond the limit, whose writes count only for their shards. */
  public boolean tracks(String namespace) {
    return totals.hasRoomFor(namespace);
  }

  /** Judges the next slice if it ends by the given second, and says whether it did. */
  public boolean advance(long completeUntil) {
    Clock clock = clocks.get(CLOCK);
    if (clock == null) {
      if (completeUntil <= 0) {
        return false;
      }
      long start = firstPendingOr(completeUntil);
      clock = new Clock(start, start);
      clocks.put(CLOCK, clock);
    }
    if (clock.next + Slices.SECONDS > completeUntil) {
      return false;
    }
    long resume = resumeAt(clock, completeUntil);
    if (resume > completeUntil) {
      return false;
    }
    if (resume > clock.next) {
      skipTo(resume, clock);
      return true;
    }
    long slice =
        isAtRest()
            ? Math.max(clock.next, firstPendingOr(completeUntil - Slices.SECONDS))
            : clock.next;
    admit(Slices.key(slice));
    long now = slice + Slices.SECONDS;
    clocks.put(CLOCK, new Clock(clock.start, now));
    var moment = new Moment(now, shapeAt(now), load.slideTo(now, clock.start), now - clock.start);
    keyJudge.judge(moment);
    shardJudge.judge(moment);
    return true;
  }

  /** Ends a finite input: judges what is complete, and profiles the keys up to the last event. */
  public void finish(long completeUntil) {
    advanceFully(completeUntil);
    admit("");
    long end = completeUntil + Slices.SECONDS;
    keyJudge.profile(new Moment(end, shapeAt(end), load.endingAt(end, end), 0), key -> {});
  }

  public void advanceFully(long completeUntil) {
    boolean advanced = true;
    while (advanced) {
      advanced = advance(completeUntil);
    }
  }

  /** The end of the last slice judged, or 0 before the first. */
  public long time() {
    return timeIn(clocks);
  }

  /** The {@link #time} of a judge on those shelves, without loading the rest of it. */
  public static long timeOn(Shelves shelves) {
    return timeIn(shelves.open(CLOCK, Clock.class));
  }

  private static long timeIn(Shelf<Clock> clocks) {
    Clock clock = clocks.get(CLOCK);
    return clock == null ? 0 : clock.next;
  }

  /** Removes what is left of the collections that were dropped before a time, and names them. */
  public List<String> forgetDroppedBefore(ClusterTime cutoff) {
    List<String> forgotten = totals.forgetGoneBefore(cutoff);
    forgotten.forEach(keyJudge::forget);
    return forgotten;
  }

  public Status status() {
    Clock clock = requireNonNullElse(clocks.get(CLOCK), new Clock(0, 0));
    var moment =
        new Moment(
            clock.next,
            shapeAt(clock.next),
            load.endingAt(clock.next, clock.start),
            clock.next - clock.start);
    return new Status(
        clock.next,
        shardJudge.stateOf(moment),
        moment.shape().sharded(),
        totals.events(),
        gaps.status(),
        totals.writes(),
        totals.gone(),
        moment.load(),
        shardJudge.statuses(moment),
        keyJudge.statuses(),
        alerts.firing());
  }

  private long resumeAt(Clock clock, long completeUntil) {
    return gaps.resumeAt(
        clock.next,
        completeUntil,
        () -> firstPendingOr(completeUntil),
        () -> load.endingAt(clock.next, clock.start).rate());
  }

  /** The time in a gap is not judged, and the windows start empty after it. */
  private void skipTo(long resume, Clock clock) {
    pending.keys("").stream()
        .takeWhile(key -> key.compareTo(Slices.key(resume)) < 0)
        .forEach(pending::delete);
    load.clear();
    keys.clear();
    alerts.interrupt();
    shardJudge.bridge(clock.next, resume);
    clocks.put(CLOCK, new Clock(resume, resume));
  }

  private void admit(String keyPrefix) {
    for (String key : pending.keys(keyPrefix)) {
      addToWindows(requireNonNull(pending.get(key)));
      pending.delete(key);
    }
  }

  private void addToWindows(Summary.Writes writes) {
    load.add(writes);
    keys.add(writes);
  }

  /** With nothing in any window, empty slices change nothing and can be skipped. */
  private boolean isAtRest() {
    return alerts.isEmpty() && load.isEmpty() && keys.namespaces().isEmpty();
  }

  private long firstPendingOr(long latest) {
    return pending.keys("", 1).stream()
        .mapToLong(key -> Math.min(latest, requireNonNull(pending.get(key)).slice()))
        .findFirst()
        .orElse(latest);
  }

  private ClusterShape shapeAt(long second) {
    return catalog.shapeAt(ClusterTime.of(second, 0));
  }
}
