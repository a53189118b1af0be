package io.shardwatch.model;

/** Event time is cut into slices, each named by the epoch second at which it starts. */
public final class Slices {
  public static final int SECONDS = 10;

  private Slices() {}

  public static long startOf(long second) {
    return second - Math.floorMod(second, SECONDS);
  }

  /** Fixed width, so that store keys sort by time. */
  public static String key(long second) {
    String digits = Long.toString(Math.max(0, second));
    return "0".repeat(11 - digits.length()) + digits;
  }
}
