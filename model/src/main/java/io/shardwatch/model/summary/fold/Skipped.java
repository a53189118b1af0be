package io.shardwatch.model.summary.fold;

/**
 * Records that were read and not counted as writes.
 *
 * @param ignored valid events that are no writes, or that belong to an unwatched collection
 */
public record Skipped(long duplicates, long rejected, long ignored) {
  public static final Skipped NONE = new Skipped(0, 0, 0);
  static final Skipped DUPLICATE = new Skipped(1, 0, 0);
  static final Skipped REJECTED = new Skipped(0, 1, 0);
  static final Skipped IGNORED = new Skipped(0, 0, 1);

  public Skipped plus(Skipped other) {
    return new Skipped(
        duplicates + other.duplicates, rejected + other.rejected, ignored + other.ignored);
  }
}
