package io.shardwatch.model.facts.trend;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.summary.sketch.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds a key that moves one way several times over. A dump of a sharded collection lists each
 * shard's documents in turn, so a rising key shows as sorted runs and has no trend as a whole.
 */
final class SortedRuns {
  /** A step back by this share of all keys starts a new run. */
  private static final double RESTART = 1 / 3.0;

  private static final int MIN_ROWS = 30;
  private static final double MIN_CORRELATION = 0.9;
  private static final double MIN_COVERAGE = 0.5;

  /** Faster sweeps pass every shard within the time that a hot one needs to be noticed. */
  private static final long MIN_SECONDS = 120;

  /** Readings that cycle through their sensors come back to the same values. */
  private static final double MIN_NEW_VALUES = 0.9;

  private final Timeline timeline;
  private final double[] ranks;
  private final RunCorrelation correlation;

  private SortedRuns(Timeline timeline, KeyOrder byKey) {
    this.timeline = timeline;
    ranks = byKey.leadingRanks();
    correlation =
        new RunCorrelation(ranks, IntStream.range(0, ranks.length).asDoubleStream().toArray());
  }

  static Optional<Front> in(Timeline timeline, KeyOrder byKey) {
    if (timeline.size() < 2 * MIN_ROWS || timeline.key().hashedField() == 0) {
      return Optional.empty();
    }
    var sweeps = new SortedRuns(timeline, byKey);
    return sweeps.going(Direction.RISING, 1).or(() -> sweeps.going(Direction.FALLING, -1));
  }

  private Optional<Front> going(Direction direction, int sign) {
    List<Integer> swept = new ArrayList<>();
    int runs = 0;
    long valuesInRuns = 0;
    int from = 0;
    for (int to = 1; to <= ranks.length; to++) {
      if (to == ranks.length || sign * (ranks[to - 1] - ranks[to]) > RESTART * ranks.length) {
        if (isSweep(from, to, sign)) {
          runs++;
          valuesInRuns += Arrays.stream(ranks, from, to).distinct().count();
          IntStream.range(from, to).forEach(swept::add);
        }
        from = to;
      }
    }
    if (runs < 2 || timeline.shareOf(swept) < MIN_COVERAGE) {
      return Optional.empty();
    }
    int furthest = Collections.max(swept, Comparator.comparingDouble(i -> sign * ranks[i]));
    boolean movesOn =
        EdgeFinder.isClock(timeline.valueOf(furthest, 0))
            || swept.stream().map(i -> ranks[i]).distinct().count()
                >= MIN_NEW_VALUES * valuesInRuns;
    Row head =
        timeline.rows().get(timeline.isOfDocuments() ? furthest : swept.get(swept.size() - 1));
    return movesOn
        ? Optional.of(
            new Front(
                new Edge(direction, timeline.shareOf(swept), KeyValue.LOWEST, head.shard()),
                direction,
                swept.stream().map(timeline.rows()::get).toList(),
                head))
        : Optional.empty();
  }

  private boolean isSweep(int from, int to, int sign) {
    return to - from >= MIN_ROWS
        && sign * correlation.over(from, to) >= MIN_CORRELATION
        // Only documents without ObjectIds have no times to go by.
        && (timeline.secondOf(from) == 0
            || timeline.secondOf(to - 1) - timeline.secondOf(from) >= MIN_SECONDS);
  }
}
