package io.shardwatch.model.facts.load;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Each shard's writes per second over time, as another monitor has recorded them.
 *
 * @param rows at least two, in time order, and none at the same time
 */
public record RateSeries(List<String> shards, List<Part> parts, List<Row> rows) {
  /** A longer wait for the next row than this many steps means that rows are missing. */
  private static final double MAX_STEPS = 1.5;

  /** A share of one shard's load, such as a tenant's or a collection's. */
  public record Part(String shard, String name) {}

  /**
   * @param rates one for each shard and then one for each part, in order. Each holds until the next
   *     row, and is NaN where it is not known
   */
  @SuppressWarnings("ArrayRecordComponent") // Never changed, and a file can have millions.
  public record Row(long second, double[] rates) {}

  public RateSeries(List<String> shards, List<Row> rows) {
    this(shards, List.of(), rows);
  }

  /** The median time from one row to the next. */
  public long step() {
    long[] waits = IntStream.range(1, rows.size()).mapToLong(this::waitBefore).sorted().toArray();
    return waits[(waits.length - 1) / 2];
  }

  /** When each row ends. The step may change along the series, as where old data was thinned. */
  public long[] ends() {
    long usual = step();
    var ends = new long[rows.size()];
    for (int i = 0; i < ends.length; i++) {
      long wait = waitBefore(i + 1);
      boolean regular =
          wait > 0
              && wait
                  <= MAX_STEPS * Math.max(usual, Math.max(stepAround(i - 1), stepAround(i + 2)));
      ends[i] = rows.get(i).second + (regular ? wait : usual);
    }
    return ends;
  }

  /** The shorter of two waits in a row, so that one lone row amid a hole sets no step. */
  private long stepAround(int row) {
    return Math.min(waitBefore(row), waitBefore(row + 1));
  }

  /** 0 outside the series. */
  private long waitBefore(int row) {
    return row < 1 || row >= rows.size() ? 0 : rows.get(row).second - rows.get(row - 1).second;
  }
}
