package io.shardwatch.app.files;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Brings columns that were sampled at different moments to the same times. */
final class Staggering {
  /** Fewer rates show no step. */
  private static final int MIN_RATES = 4;

  private Staggering() {}

  /**
   * The step at which every shard has a rate; 0 if the rows are already that. A part that is often
   * empty is only idle, unless all columns are.
   */
  static long commonStep(long[] seconds, List<RateColumn> columns) {
    Stream<RateColumn> shards = columns.stream().filter(column -> !column.isPart());
    long step = shards.mapToLong(shard -> ownStep(seconds, shard)).max().orElse(0);
    return step > 0 || columns.stream().anyMatch(column -> ownStep(seconds, column) == 0)
        ? step
        : columns.stream().mapToLong(column -> ownStep(seconds, column)).min().orElseThrow();
  }

  /** A rate that comes a little early leaves a step empty, so the one before fills one step. */
  static RateColumn align(RateColumn column, Timeline steps) {
    double[] means =
        steps.meansOf(IntStream.range(0, steps.slots.length).toArray(), column.rates());
    for (int i = means.length - 2; i > 0; i--) {
      if (Double.isNaN(means[i]) && !Double.isNaN(means[i + 1])) {
        means[i] = means[i - 1];
      }
    }
    return column.with(means);
  }

  /** 0 unless the column usually skips rows. */
  private static long ownStep(long[] seconds, RateColumn column) {
    BitSet known = column.known();
    BitSet followed = known.get(1, seconds.length);
    followed.and(known);
    if (known.cardinality() < MIN_RATES || 2 * followed.cardinality() >= known.cardinality() - 1) {
      return 0;
    }
    long[] times = known.stream().mapToLong(i -> seconds[i]).toArray();
    long[] waits =
        IntStream.range(1, times.length).mapToLong(i -> times[i] - times[i - 1]).sorted().toArray();
    return waits[waits.length / 2];
  }
}
