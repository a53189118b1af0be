package io.shardwatch.benchmarks.speed;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Runs trials in turn, round after round, so that a change in the machine meets them all. */
final class Rounds {
  private Rounds() {}

  /** In the order of the trials. */
  static List<Double> medians(Bench bench, int rounds, List<Callable<Double>> trials)
      throws Exception {
    List<List<Double>> results = new ArrayList<>();
    for (int round = 1; round <= rounds; round++) {
      List<Double> result = new ArrayList<>();
      for (Callable<Double> trial : trials) {
        result.add(trial.call());
      }
      results.add(result);
      bench.note("Round " + round + ": " + result.stream().map(Math::round).toList());
    }
    return IntStream.range(0, trials.size())
        .mapToObj(i -> Figure.median(results.stream().map(result -> result.get(i)).toList()))
        .toList();
  }
}
