package io.shardwatch.model.rules.forecast;

/** What the last week's days did at this time. It knows a cycle before the {@link Habit} does. */
final class EarlierDays {
  /** A morning or a batch job may come this many buckets early or late. */
  private static final int JITTER = 6;

  /** A day may be this much busier than those before it and still be ordinary. */
  private static final double TOLERANCE = 1.05;

  /** What rose must have fallen below this share of its level again, or it was no cycle. */
  private static final double FALLS_TO = 0.75;

  private EarlierDays() {}

  /**
   * Whether half of the earlier days, or this day last week, rose at this time, as far and as high,
   * and came back down. Any other single day may have been a burst.
   *
   * @param pressure by ten minutes, with its habit still in it
   */
  static boolean explain(Track pressure, double level, Rise rise) {
    double[] values = pressure.values();
    int day = pressure.bucketsADay();
    int lasted = (int) (rise.seconds() / pressure.bucketSeconds()) + 1;
    int seen = 0;
    int alike = 0;
    for (int back = 1; back * day <= values.length && lasted < day; back++) {
      int then = values.length - back * day;
      double reached = Series.max(values, then - JITTER, then + JITTER + 1);
      // A day that got hot may have been an incident, and is no reason to keep quiet.
      if (Double.isNaN(reached) || reached >= 1) {
        continue;
      }
      seen++;
      if (reached * TOLERANCE >= level
          && reached - Series.quantile(values, then - lasted - JITTER, then + 1, 0)
              >= rise.height() / 2
          && Series.quantile(values, then, then + day, 0) <= FALLS_TO * reached
          && Series.max(values, then, then + day) < 1) {
        alike += back == Habit.WEEK_DAYS ? Habit.WEEK_DAYS : 1;
      }
    }
    return alike > 0 && 2 * alike >= seen;
  }
}
