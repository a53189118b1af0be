package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.mongo.key.KeyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Which shards hold which keys.
 *
 * @param ranges in key order, without gaps
 */
public record Placement(List<PlacedRange> ranges) {
  public static Placement allOn(String shard) {
    return new Placement(List.of(new PlacedRange(KeyRange.ALL, shard)));
  }

  /** Joins neighbours that are on one shard. */
  public static Placement merged(List<PlacedRange> ranges) {
    List<PlacedRange> merged = new ArrayList<>();
    for (PlacedRange next : ranges) {
      int last = merged.size() - 1;
      if (last >= 0 && merged.get(last).shard().equals(next.shard())) {
        var both = new KeyRange(merged.get(last).range().min(), next.range().max());
        merged.set(last, new PlacedRange(both, next.shard()));
      } else {
        merged.add(next);
      }
    }
    return new Placement(List.copyOf(merged));
  }

  public String shardAt(KeyValue position) {
    return ranges.get(indexOf(position)).shard();
  }

  /** The owners of the positions from one to the other, both included. */
  public Set<String> shardsIn(KeyValue from, KeyValue to) {
    int first = indexOf(from);
    return ranges.subList(first, Math.max(first, indexOf(to)) + 1).stream()
        .map(PlacedRange::shard)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The parts of the ranges that lie inside another. */
  public List<PlacedRange> within(KeyRange range) {
    boolean toTheEnd = range.max().isHighest();
    return ranges
        .subList(indexOf(range.min()), toTheEnd ? ranges.size() : indexOf(range.max()) + 1)
        .stream()
        .filter(placed -> toTheEnd || placed.range().min().compareTo(range.max()) < 0)
        .map(placed -> new PlacedRange(placed.range().within(range), placed.shard()))
        .toList();
  }

  /** The placement after a move. */
  public Placement with(PlacedRange moved) {
    List<PlacedRange> after =
        new ArrayList<>(within(new KeyRange(KeyValue.LOWEST, moved.range().min())));
    after.add(moved);
    if (!moved.range().max().isHighest()) {
      after.addAll(within(new KeyRange(moved.range().max(), KeyRange.ALL.max())));
    }
    return merged(after);
  }

  private int indexOf(KeyValue position) {
    int low = 0;
    int high = ranges.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (ranges.get(middle).range().min().compareTo(position) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
}
