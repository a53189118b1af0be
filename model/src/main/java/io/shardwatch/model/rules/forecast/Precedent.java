package io.shardwatch.model.rules.forecast;

import org.jspecify.annotations.Nullable;

/**
 * How high a series stood in the week before a climb, over stretches as long as its stairs.
 *
 * @param sameHour at most, within an hour of this time of day
 * @param anyHour at most, at any time
 * @param spread how far the first of those is above the median day
 */
record Precedent(double sameHour, double anyHour, double spread) {
  /** A morning or a batch job may come this early or late. */
  private static final long JITTER_SECONDS = 3600;

  /**
   * Null if the climb's top is usual for its hour.
   *
   * @param foot the level that the climb began at, which is precedent too
   */
  static @Nullable Precedent outgrownBy(Climb climb, double foot, Series past) {
    if (climb.scale().ofPeaks()) {
      return new Precedent(foot, foot, 0);
    }
    long stair = climb.stairSeconds();
    double sameHour = Double.NaN;
    long then = climb.end() - Series.daysBack(climb.end(), climb.start());
    for (int day = 0; day < Series.DAYS; day++, then -= Series.DAY) {
      sameHour =
          Series.higher(
              sameHour, past.highest(then - stair - JITTER_SECONDS, then + JITTER_SECONDS, stair));
      if (climb.top() <= sameHour) {
        return null;
      }
    }
    long began = climb.start() + stair;
    double anyHour =
        Series.higher(foot, past.highest(began - Series.DAYS * Series.DAY, began, stair));
    double spread = sameHour - past.usual(climb.end() - stair, climb.end(), climb.start());
    return new Precedent(
        Double.isNaN(sameHour) ? anyHour : sameHour, anyHour, Series.higher(0, spread));
  }

  /** Whether a climb of minutes is no higher than a burst of the last week, at whatever hour. */
  static boolean isAKnownBurst(Climb climb, Series past) {
    // Earlier days are known only by ten minutes, which flatten a burst, so this is taken alike.
    return climb.end() - climb.start() < 2 * Scale.TEN_MINUTES
        && past.mean(climb.end() - Scale.TEN_MINUTES, climb.end())
            <= past.highest(
                climb.start() - Series.DAYS * Series.DAY, climb.start(), Scale.TEN_MINUTES);
  }
}
