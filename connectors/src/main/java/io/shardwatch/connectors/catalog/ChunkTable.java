package io.shardwatch.connectors.catalog;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyValue;
import io.shardwatch.model.mongo.routing.Chunk;
import io.shardwatch.model.mongo.routing.ConfigFields;
import io.shardwatch.model.mongo.routing.KeyRange;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;

/**
 * One collection's chunks up to some version.
 *
 * @param epoch the collection's timestamp; chunk versions compare only within one
 */
record ChunkTable(UUID uuid, BsonValue epoch, BsonTimestamp version, List<Chunk> chunks) {

  static ChunkTable empty(BsonDocument collection) {
    return new ChunkTable(
        ConfigFields.uuid(collection), epochOf(collection), new BsonTimestamp(), List.of());
  }

  boolean describes(BsonDocument collection) {
    return epoch.equals(epochOf(collection));
  }

  /** Each changed chunk, oldest version first, replaces those that it overlaps. */
  ChunkTable with(Iterable<BsonDocument> changed, ClusterTime at) {
    NavigableMap<KeyValue, Chunk> byMin = new TreeMap<>();
    chunks.forEach(chunk -> byMin.put(chunk.range().min(), chunk));
    BsonTimestamp newest = version;
    for (BsonDocument document : changed) {
      Chunk chunk = Chunk.of(document, at);
      KeyRange range = chunk.range();
      Map.Entry<KeyValue, Chunk> below = byMin.lowerEntry(range.min());
      if (below != null && below.getValue().range().contains(range.min())) {
        byMin.remove(below.getKey());
      }
      byMin.subMap(range.min(), range.max()).clear();
      byMin.put(range.min(), chunk);
      newest = document.getTimestamp("lastmod");
    }
    return new ChunkTable(uuid, epoch, newest, List.copyOf(byMin.values()));
  }

  boolean isWhole() {
    return KeyRange.tile(chunks.stream().map(Chunk::range).toList());
  }

  private static BsonValue epochOf(BsonDocument collection) {
    return collection.getOrDefault("timestamp", BsonNull.VALUE);
  }
}
