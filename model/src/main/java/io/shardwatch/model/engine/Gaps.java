package io.shardwatch.model.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.shardwatch.model.Slices;
import io.shardwatch.model.state.Shelf;
import io.shardwatch.model.state.Shelves;
import io.shardwatch.model.summary.fold.Summary;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/**
 * Tells a gap in the feed from a cluster that has gone quiet.
 *
 * <p>{@code watch} says when it has lost events. Elsewhere a gap is inferred: if a busy feed jumps
 * ahead by minutes, with neither writes nor heartbeats on any shard, and is then busy again,
 * nothing is known of the time between.
 */
final class Gaps {
  private static final long MIN_SECONDS = 120;
  private static final double MIN_RATE_BEFORE = 1;
  private static final String ALL = "all";

  /** A feed that comes back and has no write for this long has found the cluster idle. */
  private static final long IDLE_AFTER_SECONDS = 30;

  /** The slices in which some partition had a record, from the judge's time on. */
  private final Shelf<Long> signsOfLife;

  /** By their start, until the judge gets there. */
  private final Shelf<Summary.Gap> declared;

  private final Shelf<Status.Gaps> found;

  Gaps(Shelves shelves) {
    signsOfLife = shelves.openMirrored("sign-of-life", Long.class);

    declared = shelves.openMirrored("declared-gap", Summary.Gap.class);
    found = shelves.openMirrored("gaps", Status.Gaps.class);
  }

  void accept(Summary.Gap gap) {
    declared.put(Slices.key(gap.from()) + Slices.key(gap.until()), gap);
  }

  void accept(Summary.Mark mark) {
    signsOfLife.put(Slices.key(mark.frontier()), mark.frontier());
  }

  /**
   * The slice at which to go on: the given one, unless a gap starts there. If that is past {@code
   * completeUntil}, ask again later.
   *
   * @param nextWrites gives the first slice from here on that has writes, or else {@code
   *     completeUntil}
   * @param rateBefore gives the cluster's writes per second until now
   */
  long resumeAt(
      long slice,
      long completeUntil,
      Silence silence,
      LongSupplier nextWrites,
      DoubleSupplier rateBefore) {
    for (String key : declared.keys("")) {
      Summary.Gap gap = requireNonNull(declared.get(key));
      long resume = Slices.startOf(gap.until()) + Slices.SECONDS;
      if (gap.from() >= slice + Slices.SECONDS) {
        break;
      }
      if (resume <= completeUntil) {
        declared.delete(key);
        note(gap.from(), gap.until());
      }
      if (resume > slice) {
        return resume;
      }
    }
    return afterInferredGap(slice, completeUntil, silence, nextWrites, rateBefore);
  }

  private long afterInferredGap(
      long slice,
      long completeUntil,
      Silence silence,
      LongSupplier nextWrites,
      DoubleSupplier rateBefore) {
    List<String> first = signsOfLife.keys("", 1);
    while (!first.isEmpty() && first.get(0).compareTo(Slices.key(slice)) < 0) {
      signsOfLife.delete(first.get(0));
      first = signsOfLife.keys("", 1);
    }
    long nextSign = first.isEmpty() ? slice : requireNonNull(signsOfLife.get(first.get(0)));
    if (silence == Silence.IS_NO_WRITES || nextSign - slice < MIN_SECONDS) {

      return slice;
    }
    long writes = nextWrites.getAsLong();
    long resume = Math.min(nextSign, writes);
    if (resume - slice < MIN_SECONDS
        || writes - resume >= IDLE_AFTER_SECONDS
        || rateBefore.getAsDouble() < MIN_RATE_BEFORE) {
      return slice;
    }
    if (writes >= completeUntil) {
      // Too soon to say whether the cluster is busy again.
      return Long.MAX_VALUE;
    }
    note(slice, resume);
    // The feed may have come back in the middle of its first slice with writes.
    return writes + Slices.SECONDS;
  }

  /** Several connectors may each lose about the same stretch, which is one gap. */
  private void note(long from, long until) {
    Status.Gaps before = status();
    found.put(
        ALL,
        before.count() > 0 && from <= before.lastUntil()
            ? new Status.Gaps(
                before.count(),
                Math.min(from, before.lastFrom()),
                Math.max(until, before.lastUntil()))
            : new Status.Gaps(before.count() + 1, from, until));
  }

  Status.Gaps status() {
    return requireNonNullElse(found.get(ALL), new Status.Gaps(0, 0, 0));
  }
}
