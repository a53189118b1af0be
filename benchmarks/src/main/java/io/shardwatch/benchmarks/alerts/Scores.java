package io.shardwatch.benchmarks.alerts;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** The figures over a set of runs. */
record Scores(List<Outcome> runs) {

  Scores of(Case.Group... groups) {
    return where(run -> List.of(groups).contains(run.test().expect().group()));
  }

  Scores on(int shards) {
    return where(run -> run.shards() == shards);
  }

  Scores withACause() {
    return where(run -> run.test().expect().cause() != null);
  }

  Scores where(Predicate<Outcome> keep) {
    return new Scores(runs.stream().filter(keep).toList());
  }

  double share(Predicate<Outcome> test) {
    return (double) runs.stream().filter(test).count() / runs.size();
  }

  /** 0 is the least, and 1 the greatest. NaN where there are no values. */
  double quantile(double quantile, ToDoubleFunction<Outcome> figure) {
    return quantile(quantile, runs.stream().mapToDouble(figure));
  }

  static double quantile(double quantile, DoubleStream values) {
    double[] sorted = values.filter(value -> !Double.isNaN(value)).sorted().toArray();
    return sorted.length == 0
        ? Double.NaN
        : sorted[(int) Math.round(quantile * (sorted.length - 1))];
  }

  double recall(Detector detector) {
    return share(run -> run.lead(detector) > 0);
  }

  double lead(double quantile, Detector detector) {
    return quantile(quantile, run -> run.lead(detector));
  }

  double forecastWithinAFactorOfTwo() {
    return share(run -> run.forecastFactor() >= 0.5 && run.forecastFactor() <= 2);
  }

  double weeks() {
    return runs.stream().mapToDouble(Outcome::weeks).sum();
  }

  long falseWarnings(Detector detector) {
    return runs.stream().mapToLong(run -> run.falseWarnings(detector)).sum();
  }
}
