package io.shardwatch.model.rules;

import io.shardwatch.model.Slices;
import org.jspecify.annotations.Nullable;

/**
 * When a shard key is at fault.
 *
 * @param fixedShare replaces 1/(N+1) as the share that one value or edge may take
 * @param warningLoad the offending writes, as a share of an average shard's load, that turn {@code
 *     info} into {@code warning}
 */
public record KeyLimits(
    long windowSeconds,
    long minWrites,
    double minRate,
    @Nullable Double fixedShare,
    double valuesPerShard,
    double warningLoad,
    JumboLimits jumbo) {
  public static final KeyLimits DEFAULT =
      new KeyLimits(300, 300, 1, null, 10, 0.1, JumboLimits.DEFAULT);
  private static final int STEPS_PER_WINDOW = 10;

  /** On N shards this share doubles one shard's load, even if all else is spread evenly. */
  public double maxShare(int shards) {
    return fixedShare == null ? 1.0 / (shards + 1) : fixedShare;
  }

  /** For judging a key on whatever writes there are, however few or slow. */
  public KeyLimits withoutMinimums() {
    return new KeyLimits(windowSeconds, 0, 0, fixedShare, valuesPerShard, warningLoad, jumbo);
  }

  /** Sketches are stored, and key rules run, in steps of this length. */
  public long stepSeconds() {
    return Math.max(Slices.SECONDS, Slices.startOf(windowSeconds / STEPS_PER_WINDOW));
  }
}
