package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.util.List;

/** The reads that find and measure single values of one collection's shard key. Each may throw. */
interface ValueReads {
  /** What {@code dataSize} answers. */
  record Extent(long documents, long bytes) {}

  long chunkSizeBytes();

  /** The lowest stored value of each of the first chunks that are flagged as jumbo. */
  List<KeyValue> firstInFlaggedChunks(int chunks);

  /** The key value of each write in a short, recent stretch of the oplog. */
  List<KeyValue> written();

  /** Reads a range's documents, and stops just past either limit. */
  Extent read(KeyRange range, Extent limit);

  /**
   * Counts a value's documents on the shard that owns it, up to the limit. The other two add up all
   * shards, with the orphans that a migration has left.
   */
  long countOwned(KeyValue value, long limit);

  /** Counts a range's index entries, and stops just past the limit. */
  long count(KeyRange range, long limit);
}
