package io.shardwatch.model.trend;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Ranks in which equal items share the middle of their places. */
final class Ranks {
  private Ranks() {}

  static <T> double[] of(List<T> items, Comparator<? super T> order) {
    int[] sorted =
        IntStream.range(0, items.size())
            .boxed()
            .sorted(Comparator.comparing(items::get, order))
            .mapToInt(Integer::intValue)
            .toArray();
    var ranks = new double[sorted.length];
    int from = 0;
    for (int to = 1; to <= sorted.length; to++) {
      if (to == sorted.length
          || order.compare(items.get(sorted[from]), items.get(sorted[to])) != 0) {
        for (int i = from; i < to; i++) {
          ranks[sorted[i]] = (from + to - 1) / 2.0;
        }
        from = to;
      }
    }
    return ranks;
  }
}
