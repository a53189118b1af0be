package io.shardwatch.app.files;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of cells in one text, since a string for each cell takes ten times the size of a CSV. */
final class CellGrid {
  private final StringBuilder text = new StringBuilder();

  /** Where in the text each cell starts, and then where the last one ends. */
  private final int[] cellStarts;

  /** The number of each row's first cell, and then the number of cells. */
  private final int[] rowStarts;

  CellGrid(Stream<List<String>> rows) {
    IntStream.Builder cellEnds = IntStream.builder().add(0);
    IntStream.Builder widths = IntStream.builder().add(0);
    rows.forEachOrdered(
        row -> {
          row.forEach(cell -> cellEnds.add(text.append(cell).length()));
          widths.add(row.size());
        });
    cellStarts = cellEnds.build().toArray();
    rowStarts = widths.build().toArray();
    Arrays.parallelPrefix(rowStarts, Integer::sum);
  }

  IntStream rows() {
    return IntStream.range(0, rowStarts.length - 1);
  }

  int widthOf(int row) {
    return rowStarts[row + 1] - rowStarts[row];
  }

  /** Empty past the end of the row. */
  String cell(int row, int column) {
    int cell = rowStarts[row] + column;
    return column < widthOf(row) ? text.substring(cellStarts[cell], cellStarts[cell + 1]) : "";
  }
}
