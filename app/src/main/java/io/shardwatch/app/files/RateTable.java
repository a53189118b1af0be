package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The cells of a CSV whose rows each have a time. Whatever stands above its header is left out.
 *
 * @param header empty if it has none
 * @param firstLine the number of the line that the grid starts on
 * @param rows the grid's rows of data, which leaves out blank ones and summaries
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and a file can have millions.
record RateTable(
    String file,
    char delimiter,
    List<String> header,
    int timeColumn,
    int firstLine,
    CellGrid grid,
    int[] rows) {
  static final String ADVICE =
      "give a CSV with a column of times, and a column of writes/s for each shard";

  /** Such a column would pass for a very hot shard, and such a row has no time. */
  static final Pattern SUMMARY =
      Pattern.compile("(?i)(grand )?total|sum|all|average|avg|mean|min|max|mongos(?![a-z]).*");

  private static final int MAX_LINES_ABOVE = 50;

  /** In a line of units under the header. */
  private static final Pattern UNIT = Pattern.compile("[(\\[]?(?:-|\\w{0,10}/s|ops)[)\\]]?");

  /** Unless they are quoted, the commas in rs0/a:27018,b:27018 would shift every later name. */
  private static final Pattern MORE_HOSTS =
      Pattern.compile("(/" + RateColumn.HOST + ")(?:," + RateColumn.HOST + "){1,49}");

  static RateTable of(String saved, String file) {
    if (saved.stripLeading().startsWith("{") && saved.contains("\"resultType\"")) {
      throw new BadInputException(
          file
              + " is the JSON of Prometheus; make a CSV of it with jq -r '.data.result[] |"
              + " [.metric.rs_nm] + .values[] | @csv'");
    }
    String text =
        saved
            .replace("\r\n", "\n")
            .replace('\r', '\n')
            .replace('\u00a0', ' ')
            .replace('\u202f', ' ')
            .replace('\u2009', ' ');
    List<String> lines = text.lines().limit(MAX_LINES_ABOVE).toList();
    for (int first = 0; first < lines.size(); first++) {
      // Beside another delimiter a comma may be a decimal mark, so it is tried last.
      for (char delimiter : new char[] {'\t', ';', '|', ','}) {
        int timeColumn = timeColumnOf(cellsOf(lines.get(first), delimiter));
        if (timeColumn >= 0) {
          List<String> above = lines.subList(0, startOfData(lines, first, delimiter, timeColumn));
          return from(text, above, delimiter, timeColumn, file);
        }
      }
    }
    throw new BadInputException(file + " has no row with a time and a rate; " + ADVICE);
  }

  String cell(int row, int column) {
    return grid.cell(rows[row], column);
  }

  IntStream indexes() {
    return IntStream.range(0, rows.length);
  }

  boolean hasANumber(int column) {
    return indexes().anyMatch(row -> RateCells.startsWithADigit(cell(row, column)));
  }

  String placeOf(int row) {
    return file + ", line " + (firstLine + rows[row]);
  }

  /** Every column but the times. */
  IntStream columns() {
    return IntStream.range(0, Arrays.stream(rows).map(grid::widthOf).max().orElse(0))
        .filter(column -> column != timeColumn);
  }

  String nameOf(int column) {
    if (header.isEmpty()) {
      return "shard" + (column > timeColumn ? column - 1 : column);
    }
    return column < header.size() ? header.get(column) : "";
  }

  /**
   * -1 unless the cells are a row of data. A rate can pass for a day number, so those come last.
   */
  private static int timeColumnOf(List<String> cells) {
    int column =
        IntStream.range(0, cells.size())
            .filter(i -> TimeCells.looksLikeOne(cells.get(i)))
            .filter(i -> i == 0 || !TimeCells.isADayNumber(cells.get(i)))
            .boxed()
            .min(Comparator.comparing(i -> TimeCells.isADayNumber(cells.get(i))))
            .orElse(-1);
    return IntStream.range(0, cells.size())
            .anyMatch(i -> i != column && RateCells.looksLikeOne(cells.get(i)))
        ? column
        : -1;
  }

  /** Faulty rows just above the first sound one are data too, and must not pass for the header. */
  private static int startOfData(List<String> lines, int sound, char delimiter, int timeColumn) {
    int first = sound;
    for (; first > 0; first--) {
      List<String> above = cellsOf(lines.get(first - 1), delimiter);
      if (above.size() <= Math.max(1, timeColumn)
          || !RateCells.startsWithADigit(above.get(timeColumn))) {
        break;
      }
    }
    return first;
  }

  private static RateTable from(
      String text, List<String> above, char delimiter, int timeColumn, String file) {
    List<String> header =
        above.stream()
            .map(line -> cellsOf(MORE_HOSTS.matcher(line).replaceAll("$1"), delimiter))
            .filter(
                cells ->
                    cells.stream()
                        .skip(1)
                        .anyMatch(cell -> !cell.isEmpty() && !UNIT.matcher(cell).matches()))
            .reduce((upper, lower) -> lower)
            .orElse(List.of());
    int start = above.stream().mapToInt(line -> line.length() + 1).sum();
    int firstLine = above.size() + 1;
    var grid = new CellGrid(text, start, delimiter);
    if (!grid.isComplete()) {
      int line = firstLine + grid.height();
      throw new BadInputException(
          file + ", line " + line + ": a quote is not closed, or text follows it");
    }
    int[] rows = IntStream.range(0, grid.height()).filter(row -> isData(grid, row)).toArray();
    return new RateTable(file, delimiter, header, timeColumn, firstLine, grid, rows);
  }

  private static boolean isData(CellGrid grid, int row) {
    String first = grid.cell(row, 0);
    return RateCells.startsWithADigit(first)
        || !(grid.isBlank(row) || SUMMARY.matcher(first).matches());
  }

  /** None if the line is no CSV, as a title need not be. */
  private static List<String> cellsOf(String line, char delimiter) {
    var grid = new CellGrid(line, 0, delimiter);
    return IntStream.range(0, grid.widthOf(0)).mapToObj(column -> grid.cell(0, column)).toList();
  }
}
