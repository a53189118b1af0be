package io.shardwatch.benchmarks.speed;

import java.util.List;
import java.util.Locale;

/** One row of the report. */
record Figure(String name, String measured, String target, boolean met) {
  static Figure withoutTarget(String name, String measured) {
    return new Figure(name, measured, "", true);
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  /** Such as {@code 50% (1,000 against 2,000/s)}. */
  static String share(double rate, double baseline) {
    return text("%.0f%% (%,.0f against %,.0f/s)", 100 * rate / baseline, rate, baseline);
  }

  String row() {
    return "| %s | %s | %s | %s |"
        .formatted(name, measured, target, target.isEmpty() ? "" : met ? "met" : "**missed**");
  }

  static Figure atLeast(String name, double rate, double baseline, int percent) {
    return new Figure(
        name, share(rate, baseline), "at least " + percent + '%', 100 * rate >= percent * baseline);
  }
}
