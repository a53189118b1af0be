package io.shardwatch.app.files;

import static io.shardwatch.app.files.RateFile.quoted;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import io.shardwatch.model.BadInputException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a table's cells into a column of rates for each shard and part. */
final class RateColumns {
  /** As many as the longest file holds when it is full. A sparse one could ask for far more. */
  private static final long MAX_RATES = 16 << 20;

  private static final Pattern CONFIG = Pattern.compile("(?i)config|cfg|csrs");

  /** Of the busiest shard's mean. */
  private static final double MAX_CONFIG_SHARE = 0.1;

  private final RateTable table;
  private final Timeline timeline;
  private final Consumer<String> note;
  private final Map<String, RateColumn> columns = new LinkedHashMap<>();

  private RateColumns(RateTable table, Timeline timeline, Consumer<String> note) {
    this.table = table;
    this.timeline = timeline;
    this.note = note;
  }

  /** Each has a rate at some time. */
  static List<RateColumn> of(RateTable table, Timeline timeline, Consumer<String> note) {
    var reader = new RateColumns(table, timeline, note);
    LongForm.of(table, timeline).ifPresentOrElse(reader::readLongForm, reader::readWideForm);
    if (reader.columns.isEmpty()) {
      throw new BadInputException(table.file() + " has no rates; " + RateTable.ADVICE);
    }
    reader.leaveOutConfigServers();
    return List.copyOf(reader.columns.values());
  }

  private void readLongForm(LongForm form) {
    Map<String, IntStream.Builder> rows = new LinkedHashMap<>();
    for (int row = 0; row < table.rows().length; row++) {
      String name = table.cell(row, form.nameColumn());
      if (name.isEmpty()) {
        throw new BadInputException(table.placeOf(row) + " names no shard; give each row one");
      }
      rows.computeIfAbsent(name, first -> IntStream.builder()).add(row);
    }
    requireRoomFor(rows.size());
    RateCells cells = RateCells.of(table, new int[] {form.rateColumn()});
    rows.forEach((name, own) -> add(name, form.rateColumn(), own.build().toArray(), cells));
  }

  private void readWideForm() {
    int[] rows = table.indexes().toArray();
    int[] all = table.columns().toArray();
    requireRoomFor(all.length);
    RateCells cells = RateCells.of(table, all);
    for (int column : all) {
      // Where most times repeat, text may be what tells the rows apart, so it is refused.
      if (timeline.mostlyRepeats() || table.hasANumber(column)) {
        add(table.nameOf(column), column, rows, cells);
      } else {
        leaveOut(table.nameOf(column));
      }
    }
  }

  private void requireRoomFor(int count) {
    if ((long) count * timeline.seconds.length > MAX_RATES) {
      throw new BadInputException(
          table.file() + " has over 16 million cells; export a shorter time, or a longer step");
    }
  }

  private void add(String header, int column, int[] rows, RateCells cells) {
    var named = RateColumn.named(header);
    if (named.isSummary()) {
      leaveOut(header);
      return;
    }
    double[] rates = ratesIn(column, rows, cells);
    RepeatedHour.refuse(timeline, rows, rates, table.file());
    RateColumn read = named.with(timeline.meansOf(rows, rates));
    if (Arrays.stream(read.rates()).allMatch(Double::isNaN)) {
      leaveOut(header);
      return;
    }
    String name = read.name();
    if (name.isEmpty() || columns.put(name, read) != null) {
      throw new BadInputException(
          table.file()
              + ": column "
              + (column + 1)
              + (name.isEmpty() ? " has no name in the header" : " is also named " + quoted(name))
              + "; each shard needs one column of its own, and a number with a comma needs quotes");
    }
  }

  /** Their few writes would make every shard look hot. A config shard has a shard's load. */
  private void leaveOutConfigServers() {
    for (String shard : columns.values().stream().map(RateColumn::shard).distinct().toList()) {
      if (CONFIG.matcher(shard).find() && isNearlyIdle(shard)) {
        columns.values().removeIf(column -> column.shard().equals(shard));
        note.accept(
            "%s: %s looks like the config servers, and is left out; rename it if it is a shard."
                .formatted(table.file(), quoted(shard)));
      }
    }
  }

  private boolean isNearlyIdle(String shard) {
    Map<String, Double> loads =
        columns.values().stream()
            .collect(groupingBy(RateColumn::shard, summingDouble(RateColumn::mean)));
    return loads.getOrDefault(shard, 0.0) < MAX_CONFIG_SHARE * Collections.max(loads.values());
  }

  private void leaveOut(String name) {
    if (!name.isEmpty()) {
      note.accept(
          "%s: the column %s holds no shard's rates, and is left out."
              .formatted(table.file(), quoted(name)));
    }
  }

  private double[] ratesIn(int column, int[] rows, RateCells cells) {
    boolean perMinute =
        RateCells.arePerMinute(
            table.nameOf(column), Arrays.stream(rows).mapToObj(row -> table.cell(row, column)));
    var rates = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      String cell = table.cell(rows[i], column);
      OptionalDouble rate = cells.read(perMinute ? RateCells.withoutMinutes(cell) : cell);
      if (rate.isEmpty()) {
        throw new BadInputException(
            "%s, column %d: %s is not a number of writes a second; %s"
                .formatted(table.placeOf(rows[i]), column + 1, quoted(cell), RateTable.ADVICE));
      }
      rates[i] = rate.getAsDouble() / (perMinute ? 60 : 1);
    }
    return rates;
  }
}
