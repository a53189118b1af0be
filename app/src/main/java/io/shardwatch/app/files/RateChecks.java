package io.shardwatch.app.files;

import static io.shardwatch.app.files.RateFile.quoted;

import io.shardwatch.model.BadInputException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses columns that read as numbers, but are not a shard's writes a second. */
final class RateChecks {
  /** No shard takes this many writes a second. */
  private static final double IMPOSSIBLE_RATE = 1e7;

  /** A column that reaches this and hardly ever falls is a total, however slowly it rises. */
  private static final double UNLIKELY_RATE = 1e5;

  /** A counter falls only when its server restarts, and a rate about as often as it rises. */
  private static final int RISES_FOR_EACH_FALL = 5;

  /** A rate over five minutes is reported for both hosts, or for neither, for about that long. */
  private static final int FAILOVER_ROWS = 10;

  /** With a port or a domain. */
  private static final Pattern HOST = Pattern.compile(RateColumn.HOST + "|[^.]+\\.[^.]+\\..+");

  private static final String BY_SHARD =
      "; add the hosts of each shard together, as with sum by (rs_nm) in Prometheus";

  private RateChecks() {}

  static void check(long[] seconds, List<RateColumn> columns, String file) {
    List<RateColumn> shards = columns.stream().filter(column -> !column.isPart()).toList();
    // A part that is often empty is only idle, unless all columns are.
    if (shards.stream().anyMatch(RateChecks::skipsRows)
        || columns.stream().allMatch(RateChecks::skipsRows)) {
      throw new BadInputException(
          file
              + " has its shards' rates at different times; round the times down to a step in which"
              + " each has a rate, such as the minute");
    }
    refuseTotals(columns, seconds[seconds.length - 1] - seconds[0], file);
    refuseHosts(shards, file);
  }

  /** Most of its rates are followed by an empty cell. Three or fewer show no pattern. */
  private static boolean skipsRows(RateColumn column) {
    BitSet known = column.known();
    BitSet followed = known.get(1, known.length());
    followed.and(known);
    return known.cardinality() > 3 && 2 * followed.cardinality() < known.cardinality();
  }

  private static void refuseTotals(List<RateColumn> columns, long duration, String file) {
    // One shard's rate may climb steeply for a whole file, but small totals come in every column.
    long steep =
        columns.stream().filter(column -> isARunningTotal(column.rates(), duration)).count();
    for (RateColumn column : columns) {
      if (steep > 0
          && isARunningTotal(
              column.rates(), 2 * steep > columns.size() ? duration : Long.MAX_VALUE)) {
        throw new BadInputException(
            "%s: %s looks like a running total; export its rate, as with rate() in Prometheus"
                .formatted(file, quoted(column.name())));
      }
    }
  }

  private static void refuseHosts(List<RateColumn> shards, String file) {
    List<BitSet> known = shards.stream().map(RateColumn::known).toList();
    for (int i = 0; i < shards.size(); i++) {
      String name = quoted(shards.get(i).shard());
      if (isASecondary(shards.get(i))) {
        throw new BadInputException(
            file + ": " + name + " is often idle, like a secondary" + BY_SHARD);
      }
      for (int j = 0; j < i; j++) {
        if (takeTurns(known.get(i), known.get(j))) {
          throw new BadInputException(
              "%s: %s and %s take turns, like two hosts in a failover%s"
                  .formatted(file, quoted(shards.get(j).shard()), name, BY_SHARD));
        }
      }
    }
  }

  /** Of the hosts that share a shard's time as primary, one is idle for half of it or more. */
  private static boolean isASecondary(RateColumn column) {
    return HOST.matcher(column.shard()).matches()
        && Arrays.stream(column.rates()).filter(rate -> rate < 1).count()
            > 0.4 * column.known().cardinality();
  }

  /** One has a rate when the other has none, but for the few rows that a failover takes. */
  private static boolean takeTurns(BitSet one, BitSet other) {
    var alone = (BitSet) one.clone();
    alone.xor(other);
    int span =
        Math.max(one.length(), other.length()) - Math.min(one.nextSetBit(0), other.nextSetBit(0));
    int together = (one.cardinality() + other.cardinality() - alone.cardinality()) / 2;
    return 2 * together < Math.min(one.cardinality(), other.cardinality())
        && span - alone.cardinality() <= FAILOVER_ROWS + span / 100;
  }

  /**
   * @param minGain a column of small values that gains less than this in all is a rising rate
   */
  private static boolean isARunningTotal(double[] values, long minGain) {
    int rises = 0;
    int falls = 0;
    double gain = 0;
    double peak = 0;
    double last = Double.NaN;
    for (double value : values) {
      if (!Double.isNaN(value)) {
        rises += value > last ? 1 : 0;
        falls += value < last ? 1 : 0;
        gain += value > last ? value - last : 0;
        peak = Math.max(peak, value);
        last = value;
      }
    }
    return peak >= IMPOSSIBLE_RATE
        || (rises >= RISES_FOR_EACH_FALL * Math.max(1, falls)
            && (peak >= UNLIKELY_RATE || gain >= minGain));
  }
}
