package io.shardwatch.app.files;

import static java.time.ZoneOffset.UTC;

import io.shardwatch.model.BadInputException;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Refuses an hour that a column goes over twice, as local times do when the clocks go back. */
final class RepeatedHour {
  private static final int HOUR = 3600;

  private RepeatedHour() {}

  /**
   * Rows may run in either direction, or be sorted; shuffled ones show nothing.
   *
   * @param rates one for each of the rows
   */
  static void refuse(Timeline timeline, int[] rows, double[] rates, String file) {
    long[] seconds = timeline.seconds;
    // With an empty hour at each end.
    long firstHour = seconds[0] / HOUR - 1;
    var fresh = new int[(int) (seconds[seconds.length - 1] / HOUR - firstHour) + 2];
    var again = new int[fresh.length];
    int direction = timeline.slots[rows[0]] <= timeline.slots[rows[rows.length - 1]] ? 1 : -1;
    var times = new BitSet();
    IntStream.of(rows).forEach(row -> times.set(timeline.slots[row]));
    // Where the seconds were dropped, equal times are usual.
    boolean tiesCount = 3 * times.cardinality() > 2 * rows.length;
    var firstRates = new double[seconds.length];
    for (int i = 0, furthest = Integer.MIN_VALUE; i < rows.length; i++) {
      int slot = timeline.slots[rows[i]];
      int hour = (int) (seconds[slot] / HOUR - firstHour);
      if (direction * slot > furthest || (direction * slot == furthest && !tiesCount)) {
        furthest = direction * slot;
        firstRates[slot] = rates[i];
        fresh[hour]++;
      } else if (Double.compare(rates[i], firstRates[slot]) != 0) {
        again[hour]++;
      }
    }
    boolean shuffled = IntStream.of(again).sum() > IntStream.of(fresh).sum();
    for (int hour = 1; !shuffled && hour < fresh.length - 1; hour++) {
      if (fresh[hour] > 0
          && 3 * again[hour] > fresh[hour]
          && again[hour - 1] + again[hour + 1] == 0) {
        throw new BadInputException(
            String.format(
                "%s has the hour from %tF %<tR twice, as local times do when the clocks go back;"
                    + " export the times in UTC, or with their offsets",
                file, LocalDateTime.ofEpochSecond((firstHour + hour) * HOUR, 0, UTC)));
      }
    }
  }
}
