package io.shardwatch.model.summary.sketch;

/** Finds an order statistic in linear time. */
final class Selection {
  private Selection() {}

  /** What sorting the first {@code length} values would put at the index. Reorders them. */
  static long nthSmallest(long[] values, int length, int index) {
    int low = 0;
    int high = length;
    while (true) {
      long pivot = values[(low + high) >>> 1];
      int below = partition(values, low, high, pivot, false);
      if (index < below) {
        high = below;
        continue;
      }
      low = partition(values, below, high, pivot, true);
      if (index < low) {
        return pivot;
      }
    }
  }

  /** Moves the smaller values first, and returns where they end. It swaps all, to save a branch. */
  private static int partition(long[] values, int from, int to, long pivot, boolean orEqual) {
    int end = from;
    for (int i = from; i < to; i++) {
      long value = values[i];
      values[i] = values[end];
      values[end] = value;
      end += (orEqual ? value <= pivot : value < pivot) ? 1 : 0;
    }
    return end;
  }
}
