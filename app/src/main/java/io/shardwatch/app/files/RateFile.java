package io.shardwatch.app.files;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Reads each shard's write rates from a CSV, as Grafana or a spreadsheet saves it. */
public final class RateFile {
  private static final int MAX_LENGTH = 32 << 20;
  private static final int MAX_SHARDS = 200;
  private static final int MAX_PARTS = 1000;
  private static final Duration MAX_SPAN = Duration.ofDays(400);
  private static final int MAX_QUOTED = 40;

  private RateFile() {}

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
    return read(RateTable.of(text.toString(), file.toString()), note);
  }

  static String quoted(String cell) {
    return "'" + (cell.length() > MAX_QUOTED ? cell.substring(0, MAX_QUOTED) + '…' : cell) + "'";
  }

  private static RateSeries read(RateTable table, Consumer<String> note) {
    String file = table.file();
    var timeline =
        new Timeline(
            TimeCells.read(
                table.rows().length, row -> table.cell(row, table.timeColumn()), table::placeOf));
    List<RateColumn> columns = RateColumns.of(table, timeline, note);
    long[] seconds = timeline.seconds;
    requireARange(seconds, file);
    List<RateColumn> shards = shardsOf(columns);
    List<RateColumn> parts = columns.stream().filter(RateColumn::isPart).toList();
    if (shards.size() > MAX_SHARDS || parts.size() > MAX_PARTS) {
      throw new BadInputException(
          "%s has %d shards and %d parts, over the limit of %d shards or %d parts; export fewer"
              .formatted(file, shards.size(), parts.size(), MAX_SHARDS, MAX_PARTS));
    }
    RateChecks.check(seconds, columns, file);
    return new RateSeries(
        shards.stream().map(RateColumn::shard).toList(),
        parts.stream().map(part -> new RateSeries.Part(part.shard(), part.part())).toList(),
        rowsOf(seconds, Stream.concat(shards.stream(), parts.stream())));
  }

  private static void requireARange(long[] seconds, String file) {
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
  }

  /** A shard without a column of its own is the sum of its parts. */
  private static List<RateColumn> shardsOf(List<RateColumn> columns) {
    return columns.stream()
        .collect(groupingBy(RateColumn::shard, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(
            ofShard ->
                ofShard.stream()
                    .filter(column -> !column.isPart())
                    .findFirst()
                    .orElseGet(() -> RateColumn.sumOf(ofShard)))
        .toList();
  }

  private static List<RateSeries.Row> rowsOf(long[] seconds, Stream<RateColumn> columns) {
    double[][] all = columns.map(RateColumn::rates).toArray(double[][]::new);
    List<RateSeries.Row> rows = new ArrayList<>(seconds.length);
    for (int i = 0; i < seconds.length; i++) {
      var rates = new double[all.length];
      for (int column = 0; column < all.length; column++) {
        rates[column] = all[column][i];
      }
      rows.add(new RateSeries.Row(seconds[i], rates));
    }
    return rows;
  }
}
