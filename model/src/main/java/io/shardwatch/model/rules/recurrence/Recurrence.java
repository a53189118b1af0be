package io.shardwatch.model.rules.recurrence;

import io.shardwatch.model.facts.load.Metric;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The pattern in a shard's hot spells. Times are epoch seconds, and rates are in its metric.
 *
 * @param since when the first of them began
 * @param latest when the last of them began
 * @param usualSeconds the median length of those that have ended
 * @param usualPeak and their median peak
 * @param growth of each day's highest peak, in a day. Zero without a clear trend, and null with too
 *     few days to tell.
 */
public record Recurrence(
    Metric metric,
    Schedule schedule,
    int spells,
    long since,
    long latest,
    long usualSeconds,
    double usualPeak,
    double highestPeak,
    @Nullable Double growth) {
  private static final long DAY = Schedules.DAY;
  private static final int MIN_SPELLS = 3;

  /** A silence longer than this ends a pattern, which leaves room for a weekly one. */
  static final long MAX_SILENCE = 8 * DAY;

  /** Without a schedule, spells are a pattern only if enough of them fall within this time. */
  private static final long CLOSE_TOGETHER = 3 * DAY;

  private static final int MIN_DAYS_FOR_GROWTH = 4;

  /** A trend must change the usual peak by this share, over the days that show it. */
  private static final double MIN_CHANGE = 0.1;

  /**
   * Null unless the spells show a pattern.
   *
   * @param ended oldest first
   * @param open the one that is going on, whose length and peak are not yet known
   */
  public static @Nullable Recurrence of(List<Spell> ended, @Nullable Spell open) {
    List<Spell> all = new ArrayList<>(ended);
    if (open != null) {
      all.add(open);
    }
    int first = Math.max(0, all.size() - 1);
    while (first > 0 && all.get(first).from() - all.get(first - 1).until() <= MAX_SILENCE) {
      first--;
    }
    List<Spell> run = all.subList(first, all.size());
    if (run.size() < MIN_SPELLS) {
      return null;
    }
    long latest = run.get(run.size() - 1).from();
    Optional<Schedule> schedule = Schedules.of(run);
    if (schedule.isEmpty() && latest - run.get(run.size() - MIN_SPELLS).from() > CLOSE_TOGETHER) {
      return null;
    }
    List<Spell> whole = ended.subList(first, ended.size());
    return new Recurrence(
        run.get(0).metric(),
        schedule.orElseGet(Schedule.Irregular::new),
        run.size(),
        run.get(0).from(),
        latest,
        Math.round(median(whole.stream().mapToDouble(Spell::seconds).toArray())),
        median(whole.stream().mapToDouble(Spell::peak).toArray()),
        run.stream().mapToDouble(Spell::peak).max().orElseThrow(),
        growthOf(whole));
  }

  /** Null while the spells span less than a day. */
  public @Nullable Double perDay() {
    return latest - since < DAY ? null : Double.valueOf((spells - 1.0) * DAY / (latest - since));
  }

  /** When its schedule has the spell after the latest start. Null without a schedule. */
  public @Nullable Long nextDue() {
    if (schedule instanceof Schedule.Daily daily) {
      long due = latest + 1 + Math.floorMod(daily.from() - latest - 1, DAY);
      while (!daily.weekdays().isEmpty()
          && !daily.weekdays().contains(LocalDate.ofEpochDay(due / DAY).getDayOfWeek())) {
        due += DAY;
      }
      return due;
    }
    return schedule instanceof Schedule.Every every ? Long.valueOf(latest + every.seconds()) : null;
  }

  public boolean isGrowing() {
    return growth != null && growth > 0;
  }

  /** The Theil-Sen slope, if the Mann-Kendall test finds a trend. One wild day sways neither. */
  private static @Nullable Double growthOf(List<Spell> spells) {
    NavigableMap<Long, Double> peaks = new TreeMap<>();
    // Days start half a day before the first spell, so that a daily one never changes sides.
    long start = spells.get(0).from() - DAY / 2;
    spells.forEach(spell -> peaks.merge((spell.from() - start) / DAY, spell.peak(), Math::max));
    int days = peaks.size();
    if (days < MIN_DAYS_FOR_GROWTH) {
      return null;
    }
    double[] slopes =
        peaks.entrySet().stream()
            .flatMapToDouble(
                early ->
                    peaks.tailMap(early.getKey(), false).entrySet().stream()
                        .mapToDouble(
                            late ->
                                (late.getValue() - early.getValue())
                                    / (late.getKey() - early.getKey())))
            .toArray();
    double agreement = Math.abs(DoubleStream.of(slopes).map(Math::signum).sum());
    double byChance = Math.sqrt(days * (days - 1.0) * (2 * days + 5) / 18);
    double slope = median(slopes);
    double usual = median(peaks.values().stream().mapToDouble(Double::doubleValue).toArray());
    boolean clear =
        agreement >= 2 * byChance
            && Math.abs(slope) * (peaks.lastKey() - peaks.firstKey()) >= MIN_CHANGE * usual;
    return clear ? slope : 0;
  }

  static double median(double[] values) {
    double[] sorted = DoubleStream.of(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
