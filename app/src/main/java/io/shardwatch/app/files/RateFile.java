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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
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

  /** Grafana's name for a series without a legend. */
  private static final Pattern ONE_LABEL = Pattern.compile("\\{\\w+=\"([^\"]+)\"}");

  private final String file;
  private final RateTable table;
  private final Timeline timeline;
  private final Consumer<String> note;

  private RateFile(RateTable table, Consumer<String> note) {
    file = table.file();
    this.table = table;
    this.note = note;
    timeline =
        new Timeline(
            TimeCells.read(
                table.rows().length, row -> table.cell(row, table.timeColumn()), table::placeOf));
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
    return new RateFile(RateTable.of(text.toString(), file.toString()), note).series();
  }

  static String quoted(String cell) {
    return "'" + (cell.length() > MAX_QUOTED ? cell.substring(0, MAX_QUOTED) + '…' : cell) + "'";
  }

  private RateSeries series() {
    long[] seconds = timeline.seconds;
    Map<String, double[]> columns = columns();
    if (seconds.length < 2) {
      throw new BadInputException(file + " has only one time; export a range of times");
    }
    Instant from = Instant.ofEpochSecond(seconds[0]);
    Instant until = Instant.ofEpochSecond(seconds[seconds.length - 1]);
    if (until.isAfter(from.plus(MAX_SPAN))) {
      throw new BadInputException(
          "%s runs from %s to %s, over the limit of %d days"
              .formatted(file, from, until, MAX_SPAN.toDays()));
    }
    double[][] all = columns.values().toArray(double[][]::new);
    List<RateSeries.Row> rows = new ArrayList<>(seconds.length);
    for (int i = 0; i < seconds.length; i++) {
      var rates = new double[all.length];
      for (int column = 0; column < all.length; column++) {
        rates[column] = all[column][i];
      }
      rows.add(new RateSeries.Row(seconds[i], rates));
    }
    return new RateSeries(List.copyOf(columns.keySet()), rows);
  }

  private Map<String, double[]> columns() {
    int[] rows = IntStream.range(0, table.rows().length).toArray();
    int[] all = table.columns().toArray();
    if (all.length > MAX_SHARDS) {
      throw new BadInputException(
          file + " has more columns than the limit of " + MAX_SHARDS + " shards");
    }
    RateCells cells = RateCells.of(table, all);
    // Where most times repeat, a column of text names each row's shard.
    boolean timesDiffer = 2 * timeline.seconds.length > rows.length;
    Map<String, double[]> columns = new LinkedHashMap<>();
    for (int column : all) {
      Matcher label = ONE_LABEL.matcher(table.nameOf(column));
      String name = label.matches() ? label.group(1) : table.nameOf(column);
      if (RateTable.SUMMARY.matcher(name).matches() || (timesDiffer && hasNoNumber(column))) {
        if (!name.isEmpty()) {
          note.accept(
              file + ": the column " + quoted(name) + " holds no shard's rates, and is left out.");
        }
        continue;
      }
      double[] rates = timeline.meansOf(rows, ratesIn(column, rows, cells));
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

  private boolean hasNoNumber(int column) {
    return IntStream.range(0, table.rows().length)
        .noneMatch(row -> RateCells.startsWithADigit(table.cell(row, column)));
  }

  private double[] ratesIn(int column, int[] rows, RateCells cells) {
    var rates = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      String cell = table.cell(rows[i], column);
      OptionalDouble rate = cells.read(cell);
      if (rate.isEmpty()) {
        throw new BadInputException(
            "%s, column %d: %s is not a number of writes a second; %s"
                .formatted(table.placeOf(rows[i]), column + 1, quoted(cell), RateTable.ADVICE));
      }
      rates[i] = rate.getAsDouble();
    }
    return rates;
  }
}
