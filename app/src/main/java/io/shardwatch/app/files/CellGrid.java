package io.shardwatch.app.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The cells of a CSV as places in its text, whose lines end in LF. A string for each cell takes ten
 * times the size of the file, and making them takes longer than judging the rates.
 */
final class CellGrid {
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")*+\" *+");

  private final String text;

  /** Where in the text each cell starts, and then where another would. */
  private final int[] cellStarts;

  /** The number of each row's first cell, and then the number of cells. */
  private final int[] rowStarts;

  /** Stops before a row in which a quote is not closed, or is followed by text. */
  CellGrid(String text, int start, char delimiter) {
    this.text = text;
    IntStream.Builder cells = IntStream.builder().add(start);
    IntStream.Builder rows = IntStream.builder().add(0);
    for (int count = 1, end = start - 1; end < text.length(); count++) {
      end = endOfCell(end + 1, delimiter);
      if (end < 0) {
        break;
      }
      cells.add(end + 1);
      if (end == text.length() || text.charAt(end) == '\n') {
        rows.add(count);
      }
    }
    cellStarts = cells.build().toArray();
    rowStarts = rows.build().toArray();
  }

  boolean isComplete() {
    return cellStarts[cellStarts.length - 1] > text.length();
  }

  int height() {
    return rowStarts.length - 1;
  }

  int widthOf(int row) {
    return row < height() ? rowStarts[row + 1] - rowStarts[row] : 0;
  }

  boolean isBlank(int row) {
    int column = 0;
    while (column < widthOf(row) && cell(row, column).isEmpty()) {
      column++;
    }
    return column == widthOf(row);
  }

  /** Empty past the end of the row. */
  String cell(int row, int column) {
    if (column >= widthOf(row)) {
      return "";
    }
    int index = rowStarts[row] + column;
    String cell = text.substring(cellStarts[index], cellStarts[index + 1] - 1).strip();
    return cell.length() > 1 && cell.charAt(0) == '"' && cell.endsWith("\"")
        ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"").strip()
        : cell;
  }

  /** -1 for a faulty quote. */
  private int endOfCell(int start, char delimiter) {
    int end = start;
    while (end < text.length() && text.charAt(end) == ' ') {
      end++;
    }
    if (end < text.length() && text.charAt(end) == '"') {
      Matcher quoted = QUOTED.matcher(text).region(end, text.length());
      return quoted.lookingAt() && endsACell(quoted.end(), delimiter) ? quoted.end() : -1;
    }
    while (!endsACell(end, delimiter)) {
      end++;
    }
    return end;
  }

  private boolean endsACell(int place, char delimiter) {
    return place == text.length() || text.charAt(place) == delimiter || text.charAt(place) == '\n';
  }
}
