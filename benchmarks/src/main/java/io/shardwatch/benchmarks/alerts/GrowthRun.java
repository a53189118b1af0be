package io.shardwatch.benchmarks.alerts;

import io.shardwatch.model.engine.RateReplay;
import io.shardwatch.model.facts.load.Capacities;
import io.shardwatch.model.facts.load.RateSeries;
import io.shardwatch.model.rules.RuleSettings;
import io.shardwatch.model.rules.forecast.Expectation;
import io.shardwatch.simulation.Scenario;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One simulated cluster that follows a real week's shape and grows, and what the outlook says of
 * it.
 *
 * @param trueSeconds until ten minutes of its load first reach the capacity; NaN for a level
 *     cluster
 * @param expected null where no date was given
 */
record GrowthRun(double trueSeconds, @Nullable Expectation expected) {
  private static final int DAY = 144;
  private static final int WEEK = 7 * DAY;
  private static final int SHARDS = 4;
  private static final long START = Instant.parse("2026-03-02T00:00:00Z").getEpochSecond();

  /**
   * Of ten minutes on one shard, and of a whole day on all. A day takes half of the last one's
   * along.
   */
  private static final double NOISE = 0.03;

  /** How the load grows. */
  enum Course {
    COMPOUND,
    STRAIGHT,
    LEVEL
  }

  /**
   * The mean week of the shop and the mean day of each application, by ten minutes, each with a
   * mean of 1.
   */
  static List<double[]> shapes(Path directory) {
    return Stream.concat(
            RateCluster.read(directory, "shop-api").stream().map(rates -> meanOver(WEEK, rates)),
            RateCluster.read(directory, "mongodb-applications").stream()
                .map(rates -> meanOver(DAY, rates)))
        .toList();
  }

  /**
   * The seed picks the shape, the pace, the 21 to 56 days that are known, and the 20 to 90 that are
   * left.
   */
  static GrowthRun of(List<double[]> shapes, Course course, long seed) {
    var random = new Random(new SplittableRandom(seed).nextLong());
    double[] shape = shapes.get((int) (seed % shapes.size()));
    double pace = course == Course.LEVEL ? 0 : random.nextDouble(0.005, 0.03);
    int known = random.nextInt(21 * DAY, 56 * DAY);
    int left = random.nextInt(20, 90);
    DoubleUnaryOperator level =
        days -> course == Course.STRAIGHT ? 1 + pace * days : Math.pow(1 + pace, days);
    double capacity =
        RateCluster.MEAN
            * DoubleStream.of(shape).max().orElseThrow()
            * (course == Course.LEVEL
                ? 1.5
                : 1.05 * level.applyAsDouble((double) known / DAY + left));
    List<RateSeries.Row> rows = new ArrayList<>();
    double wander = 0;
    for (int step = 0; step < known || course != Course.LEVEL; step++) {
      wander = step % DAY == 0 ? wander / 2 + NOISE * random.nextGaussian() : wander;
      double mean =
          RateCluster.MEAN
              * shape[step % shape.length]
              * level.applyAsDouble((double) step / DAY)
              * Math.exp(wander);
      double[] rates =
          DoubleStream.generate(() -> mean * (1 + NOISE * random.nextGaussian()))
              .limit(SHARDS)
              .toArray();
      if (step < known) {
        rows.add(new RateSeries.Row(START + 600L * step, rates));
      } else if (DoubleStream.of(rates).sum() >= SHARDS * capacity) {
        return new GrowthRun(600.0 * (step + 1 - known), outlookOn(rows, capacity));
      }
    }
    return new GrowthRun(Double.NaN, outlookOn(rows, capacity));
  }

  boolean isWithinAFifth() {
    return expected != null
        && Math.abs((double) (expected.at() - expected.madeAt()) - trueSeconds) <= trueSeconds / 5;
  }

  boolean isInsideItsRange() {
    return expected != null
        && expected.earliest() - expected.madeAt() <= trueSeconds
        && trueSeconds <= expected.latest() - expected.madeAt();
  }

  private static @Nullable Expectation outlookOn(List<RateSeries.Row> rows, double capacity) {
    return RateReplay.of(
            new RateSeries(IntStream.range(0, SHARDS).mapToObj(Scenario::shardName).toList(), rows),
            RuleSettings.DEFAULT.withCapacities(Map.of(Capacities.EVERY_SHARD, capacity)),
            Long.MAX_VALUE)
        .headroom()
        .get(0)
        .full();
  }

  private static double[] meanOver(int steps, double[] minutes) {
    var shape = new double[steps];
    for (int minute = 0; minute < minutes.length / (10 * steps) * 10 * steps; minute++) {
      shape[minute / 10 % steps] += minutes[minute];
    }
    double mean = DoubleStream.of(shape).average().orElseThrow();
    return DoubleStream.of(shape).map(sum -> sum / mean).toArray();
  }
}
