package io.shardwatch.model.forecast;

/** What the last week's days did at this time. It knows a cycle before the {@link Habit} does. */
final class EarlierDays {
  /** A morning may come this many buckets early or late. */
  private static final int JITTER = 6;

  /** A day may be this much busier than those before it and still be ordinary. */
  private static final double TOLERANCE = 1.05;

  /** What rose must have fallen below this share of its level again, or it was no cycle. */
  private static final double FALLS_TO = 0.75;

  private EarlierDays() {}

  /**
   * Whether earlier days rose at this time, as far and as high, and came back down.
   *
   * @param pressure by ten minutes, with its habit still in it
   */
  static boolean explain(Track pressure, double level, Rise rise) {
    double[] values = pressure.values();
    int day = pressure.bucketsADay();
    int lasted = (int) (rise.seconds() / pressure.bucketSeconds()) + 1;
    int alike = 0;
    for (int then = values.length - day; then >= 0 && lasted < day; then -= day) {
      double reached = Series.max(values, then - JITTER, then + JITTER + 1);
      if (reached * TOLERANCE >= level
          && reached - Series.quantile(values, then - lasted - JITTER, then + 1, 0)
              >= rise.height() / 2
          && Series.quantile(values, then, then + day, 0) <= FALLS_TO * reached) {
        // A day that ended hot may have been an incident, so it takes two of those.
        alike += Series.max(values, then, then + day) < 1 ? 2 : 1;
      }
    }
    return alike >= 2;
  }
}
