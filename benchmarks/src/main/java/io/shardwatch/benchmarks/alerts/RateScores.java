package io.shardwatch.benchmarks.alerts;

import io.shardwatch.model.alert.Alert;
import io.shardwatch.model.mongo.key.Fingerprints;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The figures over some clusters with real rates, beside those of {@link ThreeWindows} at the
 * lowest threshold that gives it no more false warnings.
 */
record RateScores(List<RateRun> runs, long ruleForeseen, List<RampRun> ramps) {
  private static final int BISECTIONS = 24;

  /**
   * A ramp is judged from this long before it, so that a warning which is already standing counts.
   */
  private static final int RUN_UP_MINUTES = 360;

  private static final double HIGHEST_THRESHOLD = 50;

  /**
   * @param factor the first forecast's time to go, as a multiple of the real one; NaN without any
   */
  record RampRun(Ramp.Shape shape, double lead, double ruleLead, double factor, long firings) {}

  /**
   * @param rounds how many ramps of each shape go on each cluster
   */
  static RateScores of(List<RateCluster> clusters, boolean withTenants, long seed, int rounds) {
    List<RateRun> runs =
        clusters.parallelStream()
            .flatMap(cluster -> RateRun.of(cluster, withTenants, 0).stream())
            .toList();
    List<double[]> scores =
        runs.parallelStream().map(run -> ThreeWindows.scores(run.heat())).toList();
    double threshold = thresholdFor(runs, scores);
    List<Supplier<Optional<Ramp>>> ramps = new ArrayList<>();
    for (RateCluster cluster : clusters) {
      List<Heat> heats =
          runs.stream()
              .filter(run -> run.cluster().name().equals(cluster.name()))
              .map(RateRun::heat)
              .toList();
      var seeds = new SplittableRandom(Fingerprints.combine(Fingerprints.of(cluster.name()), seed));
      for (int round = 0; round < rounds; round++) {
        for (Ramp.Shape shape : Ramp.Shape.allFor(cluster)) {
          long its = seeds.nextLong();
          ramps.add(() -> Ramp.on(cluster, heats, shape, its));
        }
      }
    }
    return new RateScores(
        runs,
        IntStream.range(0, runs.size())
            .mapToLong(i -> runs.get(i).foreseenSpells(above(threshold, scores.get(i))))
            .sum(),
        ramps.parallelStream()
            .flatMap(ramp -> ramp.get().stream())
            .map(ramp -> play(ramp, withTenants, threshold))
            .toList());
  }

  private static RampRun play(Ramp ramp, boolean withTenants, double threshold) {
    RateRun run =
        RateRun.of(ramp.cluster(), withTenants, ramp.start() - RUN_UP_MINUTES).get(ramp.shard());
    return new RampRun(
        ramp.shape(),
        ramp.leadOf(run.warned()),
        ramp.leadOf(above(threshold, ThreeWindows.scores(run.heat()))),
        run.firstForecastFactor(ramp.start()),
        run.alerts().stream()
            .filter(
                alert ->
                    RateRun.isAForecast(alert)
                        && alert.change() == Alert.Change.FIRED
                        && RateCluster.minuteOf(alert.at()) >= ramp.start())
            .count());
  }

  private static double thresholdFor(List<RateRun> runs, List<double[]> scores) {
    long allowed = runs.stream().mapToLong(RateRun::falseWarnings).sum();
    double low = -1;
    double high = HIGHEST_THRESHOLD;
    for (int i = 0; i < BISECTIONS; i++) {
      double middle = (low + high) / 2;
      long found =
          IntStream.range(0, runs.size())
              .mapToLong(run -> runs.get(run).falseWarnings(above(middle, scores.get(run))))
              .sum();
      low = found > allowed ? middle : low;
      high = found > allowed ? high : middle;
    }
    return high;
  }

  private static BitSet above(double threshold, double[] scores) {
    var above = new BitSet();
    IntStream.range(0, scores.length).filter(i -> scores[i] > threshold).forEach(above::set);
    return above;
  }

  double weeks() {
    return runs.stream().mapToDouble(RateRun::weeks).sum();
  }

  long sum(ToLongFunction<RateRun> count) {
    return runs.stream().mapToLong(count).sum();
  }

  long falseWarnings() {
    return sum(RateRun::falseWarnings);
  }

  /** Of each week after the first two days. */
  double unfulfilledAWeek() {
    return sum(run -> run.unfulfilledForecasts().size())
        / runs.stream()
            .mapToDouble(
                run ->
                    (run.cluster().minutes() - Heat.HORIZON)
                        / (7.0 * RateCluster.DAY * run.cluster().shards()))
            .sum();
  }

  long foreseen() {
    return sum(run -> run.foreseenSpells(run.warned()));
  }

  long mostFirings() {
    return runs.stream().mapToLong(RateRun::mostFirings).max().orElse(0);
  }

  double mean(ToDoubleFunction<RampRun> figure) {
    return ramps.stream().mapToDouble(figure).average().orElse(Double.NaN);
  }

  double medianLead() {
    return Scores.quantile(0.5, ramps.stream().mapToDouble(RampRun::lead));
  }

  /** Of the ramps of that kind with a forecast; NaN without any. */
  double datedWithinAFactorOfTwo(boolean curved) {
    return ramps.stream()
        .filter(ramp -> ramp.shape.curved() == curved && !Double.isNaN(ramp.factor))
        .mapToDouble(ramp -> ramp.factor >= 0.5 && ramp.factor <= 2 ? 1 : 0)
        .average()
        .orElse(Double.NaN);
  }
}
