package io.shardwatch.benchmarks.alerts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** The figures over a set of clusters with real rates. */
record RateScores(List<RateRun> runs, List<RampRun> ramps) {
  private static final double TENTH = 0.1;

  /**
   * @param seeds how many ramps of each length go on each calm cluster
   */
  static RateScores of(List<RateCluster> clusters, long firstSeed, int seeds) {
    record Ramp(RateCluster cluster, Duration time, long seed) {}
    List<Ramp> ramps = new ArrayList<>();
    for (RateCluster cluster : clusters.stream().filter(RateCluster::calm).toList()) {
      for (Duration time : RampRun.TIMES) {
        LongStream.range(firstSeed, firstSeed + seeds)
            .forEach(seed -> ramps.add(new Ramp(cluster, time, seed)));
      }
    }
    return new RateScores(
        clusters.parallelStream().map(RateRun::of).toList(),
        ramps.parallelStream()
            .map(ramp -> RampRun.of(ramp.cluster, ramp.time, ramp.seed))
            .flatMap(Optional::stream)
            .toList());
  }

  RateScores where(Predicate<RateCluster> keep) {
    return new RateScores(
        runs.stream().filter(run -> keep.test(run.cluster())).toList(),
        ramps.stream().filter(ramp -> keep.test(ramp.cluster())).toList());
  }

  double weeks() {
    return runs.stream().mapToDouble(RateRun::weeks).sum();
  }

  long sum(ToLongFunction<RateRun> count) {
    return runs.stream().mapToLong(count).sum();
  }

  double falseWarningsAWeek(Detector detector) {
    return (double) sum(run -> run.falseWarnings(detector)) / weeks();
  }

  long mostFirings(Detector detector) {
    return runs.stream().mapToLong(run -> run.mostFirings(detector)).max().orElse(0);
  }

  double medianLead(Detector detector) {
    return Scores.quantile(0.5, ramps.stream().mapToDouble(ramp -> ramp.lead(detector)));
  }

  double warnedWithATenthToGo(Detector detector) {
    return (double) ramps.stream().filter(ramp -> ramp.lead(detector) >= TENTH).count()
        / ramps.size();
  }
}
