package io.shardwatch.app.files;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import io.shardwatch.model.facts.load.RateSeries;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/** Reads each shard's write rates from a CSV, as Grafana or a spreadsheet saves it. */
public final class RateFile {
  private static final int MAX_LENGTH = 32 << 20;
  private static final int MAX_SHARDS = 200;
  private static final Duration MAX_SPAN = Duration.ofDays(400);
  private static final int MAX_QUOTED = 40;

  /** Such a column would pass for a very hot shard, and such a row has no time. */
  private static final Pattern SUMMARY =
      Pattern.compile("(?i)(grand )?total|sum|all|average|avg|mean|min|max");

  /** Grafana's name for a series without a legend. */
  private static final Pattern ONE_LABEL = Pattern.compile("\\{\\w+=\"([^\"]+)\"}");

  private final String file;
  private final RateTable table;
  private final CellGrid grid;
  private final RateCells cells;

  /** The indexes of the table's rows of data. */
  private final int[] filled;

  private RateFile(String file, RateTable table) {
    this.file = file;
    this.table = table;
    grid = table.grid();
    filled =
        grid.rows()
            .filter(row -> grid.widthOf(row) > 0 && !SUMMARY.matcher(grid.cell(row, 0)).matches())
            .toArray();
    cells =
        RateCells.of(
            Arrays.stream(filled)
                .boxed()
                .flatMap(
                    row ->
                        rateColumns(grid.widthOf(row)).mapToObj(column -> grid.cell(row, column))),
            table.delimiter(),
            file);
  }

  /**
   * @param note is told of each column that is left out
   */
  public static RateSeries read(Path file, Consumer<String> note) {
    var text = new StringWriter();
    try (Reader reader = TextFiles.open(file)) {
      if (IOUtils.copyLarge(reader, text, 0, MAX_LENGTH + 1L) > MAX_LENGTH) {
        throw new BadInputException(
            file
                + " is "
                + Limits.longerThan(MAX_LENGTH)
                + "; export a shorter time, or a longer step");
      }
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
    return new RateFile(file.toString(), RateTable.of(text.toString(), file.toString()))
        .series(note);
  }

  static String quoted(String cell) {
    return "'" + (cell.length() > MAX_QUOTED ? cell.substring(0, MAX_QUOTED) + '…' : cell) + "'";
  }

  private RateSeries series(Consumer<String> note) {
    long[] seconds =
        TimeCells.read(
            filled.length, i -> grid.cell(filled[i], table.timeColumn()), i -> placeOf(filled[i]));
    int[] inOrder =
        IntStream.range(0, seconds.length)
            .boxed()
            .sorted(Comparator.comparingLong(i -> seconds[i]))
            .mapToInt(i -> i)
            .toArray();
    // Rows share a time where a spreadsheet has dropped the seconds, or where clocks went back.
    int[] ends =
        IntStream.rangeClosed(1, inOrder.length)
            .filter(i -> i == inOrder.length || seconds[inOrder[i]] != seconds[inOrder[i - 1]])
            .toArray();
    Map<String, double[]> columns = columns(2 * ends.length > seconds.length, note);
    if (ends.length < 2) {
      throw new BadInputException(file + " has only one time; export a range of times");
    }
    Instant from = Instant.ofEpochSecond(seconds[inOrder[0]]);
    Instant until = Instant.ofEpochSecond(seconds[inOrder[inOrder.length - 1]]);
    if (until.isAfter(from.plus(MAX_SPAN))) {
      throw new BadInputException(
          "%s runs from %s to %s, over the limit of %d days"
              .formatted(file, from, until, MAX_SPAN.toDays()));
    }
    // The cells are not used from here on, so the rows can take their memory.
    List<RateSeries.Row> rows = new ArrayList<>(ends.length);
    for (int i = 0; i < ends.length; i++) {
      int[] same = Arrays.copyOfRange(inOrder, i == 0 ? 0 : ends[i - 1], ends[i]);
      double[] rates =
          columns.values().stream().mapToDouble(column -> meanOf(column, same)).toArray();
      rows.add(new RateSeries.Row(seconds[same[0]], rates));
    }
    return new RateSeries(List.copyOf(columns.keySet()), rows);
  }

  /**
   * @param timesDiffer false where most times repeat. A column of text then names each row's shard,
   *     and must not be passed over
   */
  private Map<String, double[]> columns(boolean timesDiffer, Consumer<String> note) {
    int width = grid.rows().map(grid::widthOf).max().orElse(0);
    if (width > MAX_SHARDS + 1) {
      throw new BadInputException(
          file + " has more columns than the limit of " + MAX_SHARDS + " shards");
    }
    Map<String, double[]> columns = new LinkedHashMap<>();
    for (int column : rateColumns(width).toArray()) {
      String name = nameOf(column);
      if (SUMMARY.matcher(name).matches() || (timesDiffer && hasNoNumber(column))) {
        if (!name.isEmpty()) {
          note.accept(
              file + ": the column " + quoted(name) + " holds no shard's rates, and is left out.");
        }
        continue;
      }
      double[] rates = ratesIn(column);
      if (Arrays.stream(rates).allMatch(Double::isNaN)) {
        continue;
      }
      if (name.isEmpty() || columns.put(name, rates) != null) {
        throw new BadInputException(
            file
                + ": column "
                + (column + 1)
                + (name.isEmpty() ? " has no name in the header" : " is also named " + quoted(name))
                + "; each shard needs one column of its own, and a number with a comma needs"
                + " quotes");
      }
    }
    if (columns.isEmpty()) {
      throw new BadInputException(file + " has no rates; " + RateTable.ADVICE);
    }
    return columns;
  }

  private IntStream rateColumns(int width) {
    return IntStream.range(0, width).filter(column -> column != table.timeColumn());
  }

  private boolean hasNoNumber(int column) {
    return Arrays.stream(filled)
        .mapToObj(row -> grid.cell(row, column))
        .noneMatch(RateCells::startsWithADigit);
  }

  private double[] ratesIn(int column) {
    return Arrays.stream(filled)
        .mapToDouble(
            row ->
                cells
                    .read(grid.cell(row, column))
                    .orElseThrow(
                        () ->
                            new BadInputException(
                                placeOf(row)
                                    + ", column "
                                    + (column + 1)
                                    + ": "
                                    + quoted(grid.cell(row, column))
                                    + " is not a number of writes a second; "
                                    + RateTable.ADVICE)))
        .toArray();
  }

  private String nameOf(int column) {
    List<String> header = table.header();
    if (header.isEmpty()) {
      return "shard" + (column > table.timeColumn() ? column - 1 : column);
    }
    String name = column < header.size() ? header.get(column) : "";
    Matcher label = ONE_LABEL.matcher(name);
    return label.matches() ? label.group(1) : name;
  }

  private String placeOf(int row) {
    return file + ", line " + (table.firstLine() + row);
  }

  private static double meanOf(double[] column, int[] rows) {
    return Arrays.stream(rows)
        .mapToDouble(row -> column[row])
        .filter(rate -> !Double.isNaN(rate))
        .average()
        .orElse(Double.NaN);
  }
}
