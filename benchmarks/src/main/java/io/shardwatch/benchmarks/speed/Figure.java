package io.shardwatch.benchmarks.speed;

import io.shardwatch.model.Figures;
import java.util.Locale;
import java.util.function.DoublePredicate;

/**
 * One row of the report.
 *
 * @param format of one value, such as {@code %.1f×}
 * @param detail shown in brackets; may be empty
 * @param target empty where there is none
 */
record Figure(
    String name,
    Rounds rounds,
    String format,
    String detail,
    String target,
    DoublePredicate meets) {
  static Figure of(String name, Rounds rounds, String format) {
    return new Figure(name, rounds, format, "", "", any -> true);
  }

  /** One side against another, round by round, with both medians in that unit. */
  static Figure ratio(String name, Rounds side, Rounds baseline, String unit) {
    return of(name, side.over(baseline), "%.2f×").against(side, baseline, unit);
  }

  static Figure share(String name, Rounds side, Rounds baseline, String unit) {
    return of(name, side.over(baseline).times(100), "%.0f%%").against(side, baseline, unit);
  }

  static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  Figure against(Rounds side, Rounds baseline, String unit) {
    return with(
        Figures.amount(side.median()) + " against " + Figures.amount(baseline.median()) + unit);
  }

  Figure with(String more) {
    return new Figure(name, rounds, format, more, target, meets);
  }

  Figure atLeast(double least) {
    return new Figure(
        name, rounds, format, detail, "at least " + text(format, least), value -> value >= least);
  }

  Figure atMost(double most) {
    return new Figure(
        name, rounds, format, detail, "at most " + text(format, most), value -> value <= most);
  }

  /** Only if every round meets the target. */
  boolean isMet() {
    return rounds.values().stream().allMatch(meets::test);
  }

  String row() {
    String measured = rounds.describe(format) + (detail.isEmpty() ? "" : " (" + detail + ')');
    return "| %s | %s | %s | %s |".formatted(name, measured, target, verdict());
  }

  private String verdict() {
    if (isMet()) {
      return target.isEmpty() ? "" : "met";
    }
    return rounds.values().stream().anyMatch(meets::test)
        ? "**rounds fall on both sides**"
        : "**missed**";
  }
}
