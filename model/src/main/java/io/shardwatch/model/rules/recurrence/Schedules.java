package io.shardwatch.model.rules.recurrence;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Finds a schedule in some spells, where chance would hardly have made one. */
final class Schedules {
  static final long DAY = 86_400;

  /** A schedule must account for this share of the spells. */
  private static final double MOST = 0.8;

  private static final double MAX_CHANCE = 0.05;
  private static final int MIN_DAYS = 3;
  private static final int MIN_INTERVALS = 3;
  private static final int RECENT_INTERVALS = 12;
  private static final double INTERVAL_SLACK = 0.1;

  /** Each weekday must have come round twice, to be named or to be left out. */
  private static final int DAYS_FOR_WEEKDAYS = 15;

  private Schedules() {}

  /**
   * @param spells oldest first, and at least one
   */
  static Optional<Schedule> of(List<Spell> spells) {
    return every(spells, false).or(() -> daily(spells)).or(() -> every(spells, true));
  }

  /** An interval of about a day or more is better told as a time of day, if it has one. */
  private static Optional<Schedule> every(List<Spell> spells, boolean anyLength) {
    double[] intervals =
        IntStream.range(Math.max(1, spells.size() - RECENT_INTERVALS), spells.size())
            .mapToDouble(i -> spells.get(i).from() - spells.get(i - 1).from())
            .toArray();
    if (intervals.length < MIN_INTERVALS) {
      return Optional.empty();
    }
    double usual = Recurrence.median(intervals);
    long regular =
        DoubleStream.of(intervals)
            .filter(interval -> Math.abs(interval - usual) <= INTERVAL_SLACK * usual)
            .count();
    // Spells that come round the clock have an interval. Those of one busy hour a day do not.
    boolean unbroken = DoubleStream.of(intervals).allMatch(interval -> interval < 4 * usual);
    return regular >= MOST * intervals.length && unbroken && (anyLength || usual < MOST * DAY)
        ? Optional.of(new Schedule.Every(Math.round(usual)))
        : Optional.empty();
  }

  private static Optional<Schedule> daily(List<Spell> spells) {
    long[] starts = spells.stream().mapToLong(spell -> spell.from() % DAY).sorted().toArray();
    int needed = (int) Math.ceil(MOST * starts.length);
    long first = 0;
    long width = DAY;
    for (int i = 0; i < starts.length; i++) {
      long its = Math.floorMod(starts[(i + needed - 1) % starts.length] - starts[i], DAY);
      if (its < width) {
        first = starts[i];
        width = its;
      }
    }
    // The narrowest stretch leaves out a fifth of the spells even if they are just beside it.
    long margin = Math.max(600, width / 4);
    long opens = first - margin;
    long open = width + 2 * margin;
    List<Spell> inside =
        spells.stream().filter(spell -> Math.floorMod(spell.from() - opens, DAY) <= open).toList();
    long from =
        opens
            + inside.stream()
                .mapToLong(spell -> Math.floorMod(spell.from() - opens, DAY))
                .min()
                .orElseThrow();
    NavigableSet<Long> days = new TreeSet<>();
    long length = 0;
    long longest =
        3 * (long) Recurrence.median(inside.stream().mapToDouble(Spell::seconds).toArray());
    for (Spell spell : inside) {
      days.add(Math.floorDiv(spell.from() - from, DAY));
      // One spell that ran on for a day says nothing of when the others end.
      length =
          Math.max(
              length, Math.floorMod(spell.from() - from, DAY) + Math.min(longest, spell.seconds()));
    }
    // Spells of one day come together, so only days count as separate evidence.
    double evidence = (double) days.size() * needed / starts.length;
    double chance = days.size() * Math.pow((double) width / DAY, evidence - 1);
    if (days.size() < MIN_DAYS || chance > MAX_CHANCE || width > DAY / 2 || length >= DAY) {
      return Optional.empty();
    }
    return Optional.of(
        new Schedule.Daily(
            Math.floorMod(from, DAY),
            Math.floorMod(from + length, DAY),
            inside.size(),
            days.size(),
            weekdaysOf(days, from)));
  }

  private static List<DayOfWeek> weekdaysOf(NavigableSet<Long> days, long from) {
    Map<DayOfWeek, Integer> hot = new EnumMap<>(DayOfWeek.class);
    for (long day : days) {
      hot.merge(
          LocalDate.ofEpochDay(day + Math.floorDiv(from, DAY)).getDayOfWeek(), 1, Integer::sum);
    }
    long span = days.last() - days.first() + 1;
    boolean weekly =
        span >= DAYS_FOR_WEEKDAYS
            && hot.size() < 7
            && hot.values().stream().allMatch(times -> times >= Math.max(2, span / 7 - 1));
    return weekly ? List.copyOf(hot.keySet()) : List.of();
  }
}
