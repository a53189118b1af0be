package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.routing.CollectionDetails.Sizes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One shard's part of a collection.
 *
 * @param shard null on a plain replica set
 * @param documents with the orphans, which a migration has left behind or not yet handed over
 * @param bytes uncompressed, with the orphans
 */
record ShardSize(
    @Nullable String shard, long documents, long orphans, long bytes, long indexBytes) {

  long ownedDocuments() {
    return Math.max(0, documents - orphans);
  }

  /** Like the balancer, this takes an orphan to be of average size. */
  long ownedBytes() {
    return documents == 0 ? 0 : Math.round((double) bytes * ownedDocuments() / documents);
  }

  static Sizes total(List<ShardSize> shards) {
    Map<String, Long> byShard = new TreeMap<>();
    for (ShardSize size : shards) {
      if (size.shard != null) {
        byShard.put(size.shard, size.ownedBytes());
      }
    }
    return new Sizes(
        shards.stream().mapToLong(ShardSize::ownedBytes).sum(),
        shards.stream().mapToLong(ShardSize::indexBytes).sum(),
        byShard.isEmpty() ? null : byShard);
  }
}
