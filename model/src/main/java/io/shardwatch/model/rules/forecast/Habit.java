package io.shardwatch.model.rules.forecast;

import java.util.Arrays;

/** How a shard's pressure usually moves over a day and over a week, apart from its level. */
final class Habit {
  static final long DAY = 86_400;
  static final int WEEK_DAYS = 7;

  /** In one week alone, a change of level looks like a weekly shape. */
  static final int MIN_WEEKS = 2;

  private final Track tenMinutes;
  private final Track twoHours;
  private final Cycle day;

  /** What each day of the week adds to the usual day. */
  private final Cycle week;

  /** Both tracks are of plain pressure. */
  Habit(Track tenMinutes, Track twoHours) {
    this.tenMinutes = tenMinutes;
    this.twoHours = twoHours;
    day = Cycle.of(tenMinutes.values(), tenMinutes.bucketsADay(), 1);
    int slots = twoHours.bucketsADay();
    int parts = tenMinutes.bucketsADay() / slots;
    var usual = new double[slots];
    for (int i = 0; i < slots * parts; i++) {
      long second = twoHours.end() + (2L * i + 1) * tenMinutes.bucketSeconds() / 2;
      usual[i / parts] += day.at(tenMinutes.indexOf(second)) / parts;
    }
    var rest = new double[twoHours.size()];
    Arrays.setAll(rest, i -> twoHours.values()[i] - usual[Math.floorMod(i - rest.length, slots)]);
    week = Cycle.of(rest, WEEK_DAYS * slots, MIN_WEEKS);
  }

  /** What the time of day and the day of the week add to the pressure. */
  double at(long second) {
    return day.at(tenMinutes.indexOf(second)) + week.at(twoHours.indexOf(second));
  }

  /** The most that they ever add. */
  double peak() {
    double peak = 0;
    for (long ahead = 0; ahead < WEEK_DAYS * DAY; ahead += tenMinutes.bucketSeconds()) {
      peak = Math.max(peak, at(tenMinutes.middleOf(tenMinutes.size()) + ahead));
    }
    return peak;
  }

  Track removedFrom(Track pressure) {
    var rest = new double[pressure.size()];
    Arrays.setAll(rest, i -> pressure.values()[i] - at(pressure.middleOf(i)));
    return pressure.with(rest);
  }

  Track tenMinutesLeft() {
    double[] rest = day.residuals().clone();
    for (int i = 0; i < rest.length; i++) {
      rest[i] -= week.at(twoHours.indexOf(tenMinutes.middleOf(i)));
    }
    return tenMinutes.with(rest);
  }

  Track twoHoursLeft() {
    return twoHours.with(week.residuals());
  }
}
