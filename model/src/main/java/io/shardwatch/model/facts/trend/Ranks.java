package io.shardwatch.model.facts.trend;

import java.util.function.IntPredicate;

/** Ranks in which equal items share the middle of their places. */
final class Ranks {
  private Ranks() {}

  /**
   * Of items that are in order.
   *
   * @param repeats whether the item in a place equals the one before it
   */
  static double[] ofSorted(int size, IntPredicate repeats) {
    var ranks = new double[size];
    int from = 0;
    for (int to = 1; to <= size; to++) {
      if (to == size || !repeats.test(to)) {
        for (int i = from; i < to; i++) {
          ranks[i] = (from + to - 1) / 2.0;
        }
        from = to;
      }
    }
    return ranks;
  }

  /**
   * By index, of items in any order.
   *
   * @param order their indexes, sorted
   */
  static double[] of(int[] order, IntPredicate repeats) {
    double[] sorted = ofSorted(order.length, repeats);
    var ranks = new double[order.length];
    for (int place = 0; place < order.length; place++) {
      ranks[order[place]] = sorted[place];
    }
    return ranks;
  }
}
