package io.shardwatch.model.sketch;

import io.shardwatch.model.Sorting;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.UnaryOperator;

/**
 * A uniform sample: every row whose draw is below the cutoff. Since the draw belongs to the event,
 * neither order nor partitioning can change the sample.
 *
 * @param rows by draw
 */
public record RowSample(long cutoff, List<Row> rows) {
  public static final int CAPACITY = 256;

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
    if (rows.size() <= CAPACITY) {
      return this;
    }
    return new RowSample(rows.get(CAPACITY).draw(), List.copyOf(rows.subList(0, CAPACITY)));
  }

  private static List<Row> byDraw(List<Row> rows) {
    return Sorting.by(rows, Row::draw);
  }

  /** Holds the rows with the smallest draws. */
  static final class Builder {
    private final PriorityQueue<Row> largestFirst =
        new PriorityQueue<>((a, b) -> Long.compare(b.draw(), a.draw()));
    private final int capacity;
    private long cutoff = Long.MAX_VALUE;

    Builder(int capacity) {
      this.capacity = capacity;
    }

    boolean wants(long draw) {
      return draw < cutoff;
    }

    void add(Row row) {
      largestFirst.add(row);
      if (largestFirst.size() > capacity) {
        cutoff = largestFirst.remove().draw();
      }
    }

    RowSample build() {
      return new RowSample(cutoff, byDraw(new ArrayList<>(largestFirst)));
    }
  }
}
