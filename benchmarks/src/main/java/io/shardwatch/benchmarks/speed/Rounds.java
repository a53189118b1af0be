package io.shardwatch.benchmarks.speed;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One quantity, as it was measured in each round. */
record Rounds(List<Double> values) {
  static Rounds once(double value) {
    return new Rounds(List.of(value));
  }

  static <T> Rounds of(List<T> rounds, ToDoubleFunction<T> quantity) {
    return new Rounds(rounds.stream().map(quantity::applyAsDouble).toList());
  }

  /**
   * Runs trials in turn, round after round, so that a change in the machine meets them all.
   *
   * @return for each trial, its result in each round
   */
  static <T> List<List<T>> inTurn(Bench bench, int rounds, List<Callable<T>> trials)
      throws Exception {
    List<List<T>> results = trials.stream().<List<T>>map(trial -> new ArrayList<>()).toList();
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < trials.size(); i++) {
        results.get(i).add(trials.get(i).call());
        bench.note("Round " + (round + 1) + ", side " + (i + 1) + ": " + results.get(i).get(round));
      }
    }
    return results;
  }

  /** In the order of the trials. */
  static List<Rounds> run(Bench bench, int rounds, List<Callable<Double>> trials) throws Exception {
    return inTurn(bench, rounds, trials).stream().map(Rounds::new).toList();
  }

  /** Each round is paired with the same round of the other. */
  Rounds over(Rounds other) {
    return with(other, (a, b) -> a / b);
  }

  Rounds minus(Rounds other) {
    return with(other, (a, b) -> a - b);
  }

  Rounds times(double factor) {
    return of(values, value -> value * factor);
  }

  double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Of the mean, with 95% confidence. Student's t is approximated to 1% from five values on. */
  double margin() {
    double mean = mean();
    double squares = values.stream().mapToDouble(value -> (value - mean) * (value - mean)).sum();
    double freedom = values.size() - 1.0;
    double t = 1.96 + 2.4 / freedom + 3.4 / (freedom * freedom);
    return t * Math.sqrt(squares / freedom / values.size());
  }

  /** The mean, and the ends of its margin. */
  Rounds interval() {
    return new Rounds(List.of(mean() - margin(), mean(), mean() + margin()));
  }

  private double mean() {
    return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  /** The median, and the range where there were several rounds. */
  String describe(String format) {
    String median = Figure.text(format, median());
    return values.size() == 1
        ? median
        : median
            + Figure.text(
                ", from " + format + " to " + format,
                Collections.min(values),
                Collections.max(values));
  }

  private Rounds with(Rounds other, DoubleBinaryOperator combine) {
    return new Rounds(
        IntStream.range(0, values.size())
            .mapToObj(i -> combine.applyAsDouble(values.get(i), other.values.get(i)))
            .toList());
  }
}
