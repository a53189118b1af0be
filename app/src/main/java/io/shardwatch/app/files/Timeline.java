package io.shardwatch.app.files;

import java.util.Arrays;

/** The distinct times of a table's rows, in order. */
final class Timeline {
  final long[] seconds;

  /** For each row, the index of its time. */
  final int[] slots;

  Timeline(long[] rowSeconds) {
    long[] sorted = rowSeconds.clone();
    Arrays.sort(sorted);
    int count = 0;
    for (long second : sorted) {
      if (count == 0 || sorted[count - 1] != second) {
        sorted[count++] = second;
      }
    }
    seconds = Arrays.copyOf(sorted, count);
    slots = Arrays.stream(rowSeconds).mapToInt(at -> Arrays.binarySearch(seconds, at)).toArray();
  }

  /** Its rows are this one's times, and its times are whole steps from the first. */
  Timeline inSteps(long step) {
    return new Timeline(Arrays.stream(seconds).map(at -> at - (at - seconds[0]) % step).toArray());
  }

  boolean mostlyRepeats() {
    return 2 * seconds.length <= slots.length;
  }

  /**
   * The mean at each time, or NaN. Rows share a time where a spreadsheet has dropped the seconds.
   *
   * @param rates one for each of the rows
   */
  double[] meansOf(int[] rows, double[] rates) {
    var means = new double[seconds.length];
    var counts = new int[seconds.length];
    for (int i = 0; i < rows.length; i++) {
      if (!Double.isNaN(rates[i])) {
        means[slots[rows[i]]] += rates[i];
        counts[slots[rows[i]]]++;
      }
    }
    Arrays.setAll(means, slot -> means[slot] / counts[slot]);
    return means;
  }
}
