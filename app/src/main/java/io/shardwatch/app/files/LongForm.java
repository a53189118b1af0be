package io.shardwatch.app.files;

import static java.util.stream.Collectors.toSet;

import io.shardwatch.model.BadInputException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The two columns that matter in a table with a row for each time and shard. */
record LongForm(int nameColumn, int rateColumn) {
  private static final Pattern SHARD = Pattern.compile("(?i)shard[ _]?(id|no|name)?|series|rs_nm");

  /** Empty for a table with a column for each shard. */
  static Optional<LongForm> of(RateTable table, Timeline timeline) {
    return IntStream.concat(
            table.columns().filter(column -> holdsNames(table, column, timeline)),
            table.columns().filter(column -> holdsShardNumbers(table, column, timeline)))
        .mapToObj(names -> new LongForm(names, rateColumn(table, names)))
        .findFirst();
  }

  /** Beside several columns of rates, at times that differ, text is a comment. */
  private static boolean holdsNames(RateTable table, int column, Timeline timeline) {
    if (SHARD.matcher(table.nameOf(column)).matches()) {
      return table.columns().count() > 1;
    }
    if (!timeline.mostlyRepeats()
        && (table.hasANumber(column) || table.columns().filter(table::hasANumber).count() != 1)) {
      return false;
    }
    Set<String> names = valuesOf(table, column);
    return names.size() > 1 && names.stream().noneMatch(RateCells::looksLikeOne);
  }

  /** The same few values come at each time, and once each. Rates that share a time do neither. */
  private static boolean holdsShardNumbers(RateTable table, int column, Timeline timeline) {
    long rows = table.rows().length;
    return timeline.mostlyRepeats()
        && table.columns().count() > 1
        && 2L * valuesOf(table, column).size() * timeline.seconds.length <= 3 * rows
        && 3
                * table
                    .indexes()
                    .mapToObj(row -> timeline.slots[row] + " " + table.cell(row, column))
                    .distinct()
                    .count()
            > 2 * rows;
  }

  /** A column that is the same text in every row, such as the metric's name, is passed over. */
  private static int rateColumn(RateTable table, int names) {
    int[] others =
        table
            .columns()
            .filter(column -> column != names)
            .filter(column -> table.hasANumber(column) || valuesOf(table, column).size() > 1)
            .toArray();
    if (others.length != 1) {
      throw new BadInputException(
          "%s has a row for each time and shard, with %d more columns; add them up to one rate"
              .formatted(table.file(), others.length));
    }
    return others[0];
  }

  private static Set<String> valuesOf(RateTable table, int column) {
    return table.indexes().mapToObj(row -> table.cell(row, column)).collect(toSet());
  }
}
