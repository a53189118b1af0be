package io.shardwatch.app.files;

import java.util.Arrays;

/** The distinct times of a table's rows, in order. */
final class Timeline {
  final long[] seconds;

  /** For each row, the index of its time. */
  final int[] slots;

  Timeline(long[] rowSeconds) {
    seconds = Arrays.stream(rowSeconds).sorted().distinct().toArray();
    slots = Arrays.stream(rowSeconds).mapToInt(at -> Arrays.binarySearch(seconds, at)).toArray();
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
