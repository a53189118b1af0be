package io.shardwatch.benchmarks.alerts;

import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints Markdown tables. */
public record Table(PrintWriter out) {
  static List<String> each(Function<Detector, String> cell) {
    return Stream.of(Detector.values()).map(cell).toList();
  }

  /** Rounded down, so that 100% means all. */
  static String percent(double share) {
    return (int) Math.floor(100 * share + 1e-9) + "%";
  }

  public void header(String... titles) {
    out.println();
    row(Stream.of(titles));
    row(Stream.of(titles).map(title -> "---"));
  }

  public void row(Stream<String> cells) {
    out.println(cells.collect(Collectors.joining(" | ", "| ", " |")));
  }
}
