package io.shardwatch.app.files;

import static io.shardwatch.app.files.RateFile.quoted;

import io.shardwatch.model.BadInputException;
import java.util.List;

/** Refuses columns that read as numbers, but are not a shard's writes a second. */
final class RateChecks {
  /** No shard takes this many writes a second. */
  private static final double IMPOSSIBLE_RATE = 1e7;

  /** A column that reaches this and hardly ever falls is a total, however slowly it rises. */
  private static final double UNLIKELY_RATE = 1e5;

  /** A counter falls only when its server restarts, and a rate about as often as it rises. */
  private static final int RISES_FOR_EACH_FALL = 5;

  private RateChecks() {}

  static void check(long[] seconds, List<RateColumn> columns, String file) {
    for (RateColumn column : columns) {
      if (isARunningTotal(column.rates(), seconds[seconds.length - 1] - seconds[0])) {
        throw new BadInputException(
            "%s: %s looks like a running total, not writes a second; export its rate, as with rate() in Prometheus"
                .formatted(file, quoted(column.name())));
      }
    }
  }

  /** A rate that only rises is told from a total by gaining less than 1 each second. */
  private static boolean isARunningTotal(double[] values, long duration) {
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
            && (peak >= UNLIKELY_RATE || gain >= duration));
  }
}
