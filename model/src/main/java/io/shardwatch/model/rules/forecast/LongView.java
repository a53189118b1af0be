package io.shardwatch.model.rules.forecast;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that follows from a shard's history in buckets of ten minutes and more, beside one line. It
 * is most of a forecast's cost, and changes only every ten minutes.
 */
final class LongView {
  private final Tier source;
  private final Track pressure;
  private final Habit habit;
  private final Track tenMinutes;
  private final Track twoHours;
  private final List<Track> levels;
  private final Track peaks;
  private final double peakToLevel;
  private final List<Rise> rises = new ArrayList<>();

  LongView(LoadHistory history, Line line) {
    source = history.tenMinutes();
    pressure = source.pressureOn(line);
    Track longPressure = history.twoHours().pressureOn(line);
    habit = new Habit(pressure, longPressure);
    tenMinutes = habit.tenMinutesLeft();
    twoHours = habit.twoHoursLeft();
    Track fine = tenMinutes.withoutHoles();
    Track coarse = twoHours.withoutHoles();
    levels =
        List.of(
            fine,
            fine.coarsened(1800),
            fine.coarsened(7200),
            coarse.coarsened(Habit.DAY / 4),
            coarse.coarsened(Habit.DAY),
            coarse.coarsened(3 * Habit.DAY));
    Track highest = DailyPeaks.of(pressure, longPressure);
    Cycle weekly = Cycle.of(highest.values(), Habit.WEEK_DAYS, Habit.MIN_WEEKS);
    peaks = highest.with(weekly.residuals()).withoutHoles();

    levels.forEach(track -> Rise.in(track, false).ifPresent(rises::add));
    Optional<Rise> ofPeaks = Rise.in(peaks, true);
    ofPeaks.ifPresent(rises::add);
    peakToLevel = ofPeaks.isPresent() ? weekly.peak() - habit.peak() : Double.NaN;
  }

  /** Tiers never change, so the same object means the same history. */
  @SuppressWarnings("ReferenceEquality")
  boolean isOf(LoadHistory history) {
    return source == history.tenMinutes();
  }

  Habit habit() {
    return habit;
  }

  /** By ten minutes, with its habit still in it. */
  Track pressure() {
    return pressure;
  }

  List<Rise> rises() {
    return rises;
  }

  Track peaks() {
    return peaks;
  }

  /**
   * From a daily peak to the level that, with the habit, gives that peak on the busiest day. Only
   * known while the peaks are rising.
   */
  double peakToLevel() {
    return peakToLevel;
  }

  /** With no holes. */
  Track levelsBy(long bucketSeconds) {
    return levels.stream()
        .filter(track -> track.bucketSeconds() == bucketSeconds)
        .findFirst()
        .orElseThrow();
  }

  /** The finest track, with its holes, that reaches well back before a rise that long. */
  Track pastOf(long riseSeconds) {
    return riseSeconds <= Habit.DAY ? tenMinutes : twoHours;
  }
}
