package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.mongo.key.CoarseRank;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.List;

/**
 * Finds a position among sorted bounds. Most steps of a search compare one long from an array, and
 * only a tie looks at the bounds themselves.
 */
final class BoundIndex {
  private final List<KeyValue> bounds;
  private final String sharedText;
  private final long[] ranks;

  /** The first bound must be the lowest key. */
  BoundIndex(List<KeyValue> bounds) {
    this.bounds = bounds;
    sharedText = CoarseRank.sharedText(bounds.stream().map(bound -> bound.field(0)).toList());
    ranks = bounds.stream().mapToLong(this::rankOf).toArray();
  }

  /** The index of the last bound that is not above the position. */
  int floor(KeyValue position) {
    long rank = rankOf(position);
    int found = 0;
    for (int left = ranks.length; left > 1; left -= left / 2) {
      // Without a branch, which would be mispredicted half of the time.
      int ifBelow = (int) ((ranks[found + left / 2] - rank) >> 63);
      found += (left / 2) & ifBelow;
    }
    int high = ranks.length - 1;
    if (found < high && ranks[found + 1] == rank) {
      while (found < high) {
        int middle = (found + high + 1) >>> 1;
        if (ranks[middle] == rank && bounds.get(middle).compareTo(position) <= 0) {
          found = middle;
        } else {
          high = middle - 1;
        }
      }
    }
    return found;
  }

  /** Halved, so that a difference cannot overflow. */
  private long rankOf(KeyValue key) {
    return CoarseRank.of(key.field(0), sharedText) >> 1;
  }
}
