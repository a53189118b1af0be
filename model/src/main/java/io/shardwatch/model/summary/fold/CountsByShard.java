package io.shardwatch.model.summary.fold;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.LongBuffer;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map in the order of the shards' names. The judge holds and adds up many thousands,
 * so each is two arrays, and not two objects for every shard.
 */
final class CountsByShard extends AbstractMap<String, WriteCounts> {
  private static final int WIDTH = 7;

  /** The first cells of a row are the counts of the four operations. */
  private static final int OPERATIONS = 4;

  private final String[] shards;
  private final long[] cells;

  private CountsByShard(String[] shards, long[] cells) {
    this.shards = shards;
    this.cells = cells;
  }

  static CountsByShard of(Map<String, WriteCounts> counts) {
    if (counts instanceof CountsByShard same) {
      return same;
    }
    String[] shards = counts.keySet().toArray(String[]::new);
    Arrays.sort(shards);
    LongBuffer cells = LongBuffer.allocate(shards.length * WIDTH);
    for (String shard : shards) {
      WriteCounts row = requireNonNull(counts.get(shard));
      cells.put(row.inserts()).put(row.updates()).put(row.replaces()).put(row.deletes());
      cells.put(row.insertedBytes()).put(row.changedBytes()).put(row.unsized());
    }
    return new CountsByShard(shards, cells.array());
  }

  static CountsByShard of(ShardCounts.Columns stored) {
    // One copy of each name saves heap, and makes comparing them quick.
    return new CountsByShard(
        Stream.of(stored.shards()).map(String::intern).toArray(String[]::new), stored.cells());
  }

  ShardCounts.Columns columns(long unrouted) {
    return new ShardCounts.Columns(shards, cells, unrouted);
  }

  static CountsByShard sum(List<CountsByShard> parts) {
    String[] shards = {};
    for (CountsByShard part : parts) {
      shards = union(shards, part.shards);
    }
    var cells = new long[shards.length * WIDTH];
    for (CountsByShard part : parts) {
      int row = 0;
      for (int i = 0; i < part.shards.length; i++, row++) {
        while (!shards[row].equals(part.shards[i])) {
          row++;
        }
        for (int cell = 0; cell < WIDTH; cell++) {
          cells[row * WIDTH + cell] += part.cells[i * WIDTH + cell];
        }
      }
    }
    return new CountsByShard(shards, cells);
  }

  private static String[] union(String[] some, String[] others) {
    var both = new String[some.length + others.length];
    int size = 0;
    int i = 0;
    int j = 0;
    while (i < some.length && j < others.length) {
      int order = some[i].equals(others[j]) ? 0 : some[i].compareTo(others[j]);
      both[size++] = order <= 0 ? some[i] : others[j];
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    System.arraycopy(some, i, both, size, some.length - i);
    System.arraycopy(others, j, both, size + some.length - i, others.length - j);
    size += some.length - i + others.length - j;
    return size == some.length ? some : Arrays.copyOf(both, size);
  }

  /** The writes of all the shards. */
  long total() {
    long total = 0;
    for (int row = 0; row < cells.length; row += WIDTH) {
      for (int operation = 0; operation < OPERATIONS; operation++) {
        total += cells[row + operation];
      }
    }
    return total;
  }

  @Override
  public @Nullable WriteCounts get(Object shard) {
    int row = Arrays.binarySearch(shards, shard);
    return row < 0 ? null : rowAt(row);
  }

  /** The inherited one searches twice for a shard that is absent. */
  @Override
  public WriteCounts getOrDefault(Object shard, WriteCounts otherwise) {
    return requireNonNullElse(get(shard), otherwise);
  }

  @Override
  public boolean containsKey(Object shard) {
    return Arrays.binarySearch(shards, shard) >= 0;
  }

  /** The inherited one would make a record of each row. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CountsByShard counts
        ? Arrays.equals(cells, counts.cells) && Arrays.equals(shards, counts.shards)
        : super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }

  @Override
  public Set<Entry<String, WriteCounts>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<String, WriteCounts>> iterator() {
        return IntStream.range(0, shards.length)
            .mapToObj(row -> Map.entry(shards[row], rowAt(row)))
            .iterator();
      }

      @Override
      public int size() {
        return shards.length;
      }
    };
  }

  private WriteCounts rowAt(int row) {
    int at = row * WIDTH;
    return new WriteCounts(
        cells[at],
        cells[at + 1],
        cells[at + 2],
        cells[at + 3],
        cells[at + 4],
        cells[at + 5],
        cells[at + 6]);
  }
}
