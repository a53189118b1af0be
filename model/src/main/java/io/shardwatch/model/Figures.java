package io.shardwatch.model;

import java.util.List;
import java.util.Locale;

/** Numbers as they appear in sentences, the same in every locale. */
public final class Figures {
  private Figures() {}

  public static String count(double value) {
    return String.format(Locale.ROOT, "%,.0f", value);
  }

  /** Keeps one decimal below ten. */
  public static String amount(double value) {
    return value < 9.95 && value != 0 ? String.format(Locale.ROOT, "%.1f", value) : count(value);
  }

  public static String rate(double perSecond) {
    return amount(perSecond) + " writes/s";
  }

  /** Seconds of operations in each second. */
  public static String busyTime(double seconds) {
    return String.format(Locale.ROOT, "%.2f s/s", seconds);
  }

  public static String percent(double share) {
    return amount(100 * share) + "%";
  }

  public static String plural(long count, String noun) {
    return count((double) count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String bytes(double bytes) {
    int unit = (int) Math.max(0, Math.min(4, Math.log(Math.max(1, bytes)) / Math.log(1024)));
    return amount(bytes / Math.pow(1024, unit))
        + " "
        + List.of("B", "KB", "MB", "GB", "TB").get(unit);
  }
}
