package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * The cells of a CSV whose rows each have a time. Whatever stands above its header is left out.
 *
 * @param header empty if it has none
 * @param firstLine the number of the line that the first row is on
 * @param grid a row for each line from there on; a blank line gives an empty one
 */
record RateTable(
    char delimiter, List<String> header, int timeColumn, int firstLine, CellGrid grid) {
  static final String ADVICE =
      "give a CSV with a column of times, and a column of writes/s for each shard";

  private static final int MAX_LINES_ABOVE = 50;

  /** In a line of units under the header. */
  private static final Pattern UNIT = Pattern.compile("[(\\[]?(?:-|\\w{0,10}/s|ops)[)\\]]?");

  private static final Pattern ODD_SPACE = Pattern.compile("[\\u00a0\\u202f\\u2009]");

  static RateTable of(String text, String file) {
    List<String> lines = text.lines().limit(MAX_LINES_ABOVE).toList();
    for (int first = 0; first < lines.size(); first++) {
      // Beside another delimiter a comma may be a decimal mark, so it is tried last.
      for (char delimiter : new char[] {'\t', ';', '|', ','}) {
        int timeColumn = timeColumnOf(cellsOf(lines.get(first), delimiter));
        if (timeColumn >= 0) {
          return from(
              text, startOfData(lines, first, delimiter, timeColumn), delimiter, timeColumn, file);
        }
      }
    }
    throw new BadInputException(file + " has no row with a time and a rate; " + ADVICE);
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
      String text, int first, char delimiter, int timeColumn, String file) {
    List<String> header =
        text.lines()
            .limit(first)
            .map(line -> cellsOf(line, delimiter))
            .filter(
                cells ->
                    cells.stream()
                        .skip(1)
                        .anyMatch(cell -> !cell.isEmpty() && !UNIT.matcher(cell).matches()))
            .reduce((above, below) -> below)
            .orElse(List.of());
    var rowsRead = new AtomicInteger();
    try (var rest = new BufferedReader(new StringReader(text))) {
      for (int line = 0; line < first; line++) {
        rest.readLine();
      }
      var grid =
          new CellGrid(
              CSVParser.parse(rest, format(delimiter)).stream()
                  .peek(row -> rowsRead.incrementAndGet())
                  .map(RateTable::cellsOf));
      return new RateTable(delimiter, header, timeColumn, first + 1, grid);
    } catch (IOException | UncheckedIOException e) {
      int line = first + rowsRead.get() + 1;
      throw new BadInputException(
          file + ", line " + line + ": a quote is not closed, or text follows it", e);
    }
  }

  /** None if the line is no CSV, as a title need not be. */
  private static List<String> cellsOf(String line, char delimiter) {
    try (CSVParser parser = CSVParser.parse(line, format(delimiter))) {
      return parser.stream().findFirst().map(RateTable::cellsOf).orElse(List.of());
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  private static List<String> cellsOf(CSVRecord row) {
    List<String> cells =
        row.stream().map(cell -> ODD_SPACE.matcher(cell).replaceAll(" ").strip()).toList();
    return cells.stream().allMatch(String::isEmpty) ? List.of() : cells;
  }

  private static CSVFormat format(char delimiter) {
    return CSVFormat.EXCEL
        .builder()
        .setDelimiter(delimiter)
        .setLenientEof(false)
        .setIgnoreSurroundingSpaces(delimiter != '\t')
        .get();
  }
}
