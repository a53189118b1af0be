package io.shardwatch.model.summary.sketch;

import io.shardwatch.model.Sorting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A uniform sample: every row whose draw is below the cutoff. Since the draw belongs to the event,
 * neither order nor partitioning can change the sample.
 *
 * @param rows by draw
 */
public record RowSample(long cutoff, List<Row> rows) {
  public static final int CAPACITY = 256;
  public static final RowSample NONE = new RowSample(Long.MAX_VALUE, List.of());

  /** Keeps as many rows as stay uniform over all parts, which may be more than the capacity. */
  public static RowSample merge(List<RowSample> parts) {
    long cutoff = parts.stream().mapToLong(RowSample::cutoff).min().orElse(Long.MAX_VALUE);
    List<Row> rows = new ArrayList<>();
    for (RowSample part : parts) {
      for (Row row : part.rows) {
        if (row.draw() < cutoff) {
          rows.add(row);
        }
      }
    }
    return new RowSample(cutoff, byDraw(rows));
  }

  /** The change must keep each draw. */
  public RowSample map(UnaryOperator<Row> change) {
    return new RowSample(cutoff, rows.stream().map(change).toList());
  }

  RowSample trimmed() {
    return trimmedTo(CAPACITY);
  }

  public RowSample trimmedTo(int capacity) {
    if (rows.size() <= capacity) {
      return this;
    }
    return new RowSample(rows.get(capacity).draw(), List.copyOf(rows.subList(0, capacity)));
  }

  private static List<Row> byDraw(List<Row> rows) {
    return Sorting.by(rows, Row::draw);
  }

  /**
   * Holds the rows with the smallest draws, and up to half as many more before it sorts them out.
   */
  static final class Builder {
    private List<Row> rows = new ArrayList<>();
    private final int capacity;
    private long cutoff = Long.MAX_VALUE;

    Builder(int capacity) {
      this.capacity = capacity;
    }

    boolean wants(long draw) {
      return draw < cutoff;
    }

    void add(Row row) {
      rows.add(row);
      if (rows.size() - capacity > capacity / 2) {
        RowSample kept = build();
        cutoff = kept.cutoff;
        rows = new ArrayList<>(kept.rows);
      }
    }

    RowSample build() {
      return new RowSample(cutoff, byDraw(rows)).trimmedTo(capacity);
    }
  }
}
