package io.shardwatch.model.summary.sketch;

import com.carrotsearch.hppc.LongIntHashMap;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.Arrays;

/**
 * The counters of {@link FrequentValues}. A stream of many values starts one for almost every
 * write, so they lie in flat arrays and cost no allocation.
 */
final class Counters {
  private static final int ID = 0;
  private static final int AT_MOST = 1;
  private static final int WRITES = 2;
  private static final int INSERTS = 3;
  private static final int DELETES = 4;
  private static final int BYTES = 5;
  private static final int WIDTH = 6;

  private final LongIntHashMap rowsById;
  private long[] cells;
  private KeyValue[] keys;

  /**
   * @param expected at least 1; it grows beyond
   */
  Counters(int expected) {
    rowsById = new LongIntHashMap(expected);
    cells = new long[expected * WIDTH];
    keys = new KeyValue[expected];
  }

  int size() {
    return rowsById.size();
  }

  /** Negative if the value has no counter. */
  int rowOf(long id) {
    return rowsById.getOrDefault(id, -1);
  }

  int start(long id, KeyValue key, long missed) {
    int row = size();
    if (row == keys.length) {
      keys = Arrays.copyOf(keys, 2 * row);
      cells = Arrays.copyOf(cells, 2 * row * WIDTH);
    }
    rowsById.put(id, row);
    keys[row] = key;
    Arrays.fill(cells, row * WIDTH, (row + 1) * WIDTH, 0);
    cells[row * WIDTH + ID] = id;
    cells[row * WIDTH + AT_MOST] = missed;
    return row;
  }

  void add(int row, long writes, long missed, long inserts, long deletes, long insertedBytes) {
    int at = row * WIDTH;
    cells[at + AT_MOST] += writes + missed;
    cells[at + WRITES] += writes;
    cells[at + INSERTS] += inserts;
    cells[at + DELETES] += deletes;
    cells[at + BYTES] += insertedBytes;
  }

  /**
   * Keeps those that may be heaviest, and among equals the lowest ids.
   *
   * @param count less than the size
   * @return the most that any of the others may have
   */
  long keep(int count) {
    var values = new long[size()];
    Arrays.setAll(values, row -> -cells[row * WIDTH + AT_MOST]);
    long threshold = -Selection.nthSmallest(values, values.length, count);
    int heavier = 0;
    int equal = 0;
    for (int row = 0; row < values.length; row++) {
      long atMost = cells[row * WIDTH + AT_MOST];
      heavier += atMost > threshold ? 1 : 0;
      if (atMost == threshold) {
        values[equal++] = cells[row * WIDTH + ID];
      }
    }
    long firstIdOut = Selection.nthSmallest(values, equal, count - heavier);
    rowsById.clear();
    for (int row = 0; row < values.length; row++) {
      long atMost = cells[row * WIDTH + AT_MOST];
      long id = cells[row * WIDTH + ID];
      if (atMost > threshold || (atMost == threshold && id < firstIdOut)) {
        System.arraycopy(cells, row * WIDTH, cells, size() * WIDTH, WIDTH);
        keys[size()] = keys[row];
        rowsById.put(id, size());
      }
    }
    return threshold;
  }

  FrequentValues.Value valueAt(int row) {
    int at = row * WIDTH;
    return new FrequentValues.Value(
        cells[at + ID],
        keys[row],
        cells[at + WRITES],
        cells[at + AT_MOST] - cells[at + WRITES],
        cells[at + INSERTS],
        cells[at + DELETES],
        cells[at + BYTES]);
  }
}
