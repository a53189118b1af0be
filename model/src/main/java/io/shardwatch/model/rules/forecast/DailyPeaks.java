package io.shardwatch.model.rules.forecast;

/** The busiest ten minutes of each day. They can creep up while the day's mean hardly moves. */
final class DailyPeaks {

  private DailyPeaks() {}

  /**
   * Days are counted back from the end. Older days are known only by two hours, so their peaks are
   * sharpened by as much as the median day that is known both ways.
   */
  static Track of(Track fine, Track twoHours) {
    Track tenMinutes = fine.until(twoHours.end());
    int fineDays = tenMinutes.size() / tenMinutes.bucketsADay();
    var peaks = new double[Math.max(fineDays, twoHours.size() / twoHours.bucketsADay())];
    var sharpness = new double[fineDays];
    for (int back = 0; back < peaks.length; back++) {
      double coarse = peakOf(twoHours, back);
      if (back < fineDays) {
        double peak = peakOf(tenMinutes, back);
        sharpness[back] = coarse > 0 ? peak / coarse : 1;
        peaks[peaks.length - 1 - back] = peak;
      } else {
        peaks[peaks.length - 1 - back] = coarse * Series.median(sharpness, 0, fineDays);
      }
    }
    return new Track(Habit.DAY, tenMinutes.end(), peaks);
  }

  /** NaN for a day with much missing, since its peak may be. */
  private static double peakOf(Track track, int daysBack) {

    double[] day = track.until(track.end() - daysBack * Habit.DAY).latest(track.bucketsADay());
    int known = Series.sort(day);
    return 4 * known < 3 * track.bucketsADay() ? Double.NaN : day[known - 1];
  }
}
