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
 * <p>{@code watch} says when it has lost events. Elsewhere a gap is inferred: a connector that
 * sends heartbeats is never silent. So if a busy feed jumps ahead by minutes with neither writes
 * nor heartbeats, and is then busy again, the connector was down and lost what happened meanwhile.
 */
final class Gaps {
  private static final long MIN_SECONDS = 120;
  private static final double MIN_RATE_BEFORE = 1;
  private static final String ALL = "all";

  /** A feed that comes back and has no write for this long has found the cluster idle. */
  private static final long IDLE_AFTER_SECONDS = 30;

  private final Silence silence;

  /** The slices in which some partition had a record, from the judge's time on. */
  private final Shelf<Long> signsOfLife;

  /** When the feed first had a heartbeat. */
  private final Shelf<Long> heartbeats;

  /** By their start, until the judge gets there. */
  private final Shelf<Summary.Gap> declared;

  private final Shelf<Status.Gaps> found;

  Gaps(Shelves shelves, Silence silence) {
    this.silence = silence;
    signsOfLife = shelves.openMirrored("sign-of-life", Long.class);
    heartbeats = shelves.openMirrored("heartbeats", Long.class);
    declared = shelves.openMirrored("declared-gap", Summary.Gap.class);
    found = shelves.openMirrored("gaps", Status.Gaps.class);
  }

  void accept(Summary.Gap gap) {
    declared.put(Slices.key(gap.from()) + Slices.key(gap.until()), gap);
  }

  void accept(Summary.Mark mark) {
    signsOfLife.put(Slices.key(mark.frontier()), mark.frontier());
    if (mark.heartbeats()) {
      heartbeats.merge(ALL, mark.frontier(), Math::min);
    }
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
      long slice, long completeUntil, LongSupplier nextWrites, DoubleSupplier rateBefore) {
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
    return afterInferredGap(slice, completeUntil, nextWrites, rateBefore);
  }

  private long afterInferredGap(
      long slice, long completeUntil, LongSupplier nextWrites, DoubleSupplier rateBefore) {
    List<String> first = signsOfLife.keys("", 1);
    while (!first.isEmpty() && first.get(0).compareTo(Slices.key(slice)) < 0) {
      signsOfLife.delete(first.get(0));
      first = signsOfLife.keys("", 1);
    }
    long nextSign = first.isEmpty() ? slice : requireNonNull(signsOfLife.get(first.get(0)));
    if (silence == Silence.IS_NO_WRITES
        || requireNonNullElse(heartbeats.get(ALL), Long.MAX_VALUE) > slice
        || nextSign - slice < MIN_SECONDS) {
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
    return resume;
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
