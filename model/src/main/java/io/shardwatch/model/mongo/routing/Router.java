package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.Limits;
import io.shardwatch.model.mongo.event.FeedRecord;
import io.shardwatch.model.mongo.key.KeyValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Places a write as mongos did, by the chunk map of the write's own time. */
public final class Router {
  private final Catalog catalog;

  /** What a complete catalog showed to be unsharded, to go on with while the catalog is stale. */
  private final Map<String, Optional<UUID>> knownUnsharded = new HashMap<>();

  public Router(Catalog catalog) {
    this.catalog = catalog;
  }

  public Route route(FeedRecord.Write write) {
    UUID uuid = write.collection();
    CatalogEntry.Layout layout =
        uuid == null
            ? catalog.layoutAt(write.namespace(), write.time())
            : catalog.layoutAt(uuid, write.time());
    return layout == null ? untracked(write) : tracked(write, layout);
  }

  private Route tracked(FeedRecord.Write write, CatalogEntry.Layout layout) {
    ChunkMap chunks = catalog.chunksOf(layout.uuid());
    if (chunks == null) {
      return new Route.Unrouted();
    }
    KeyValue key = layout.pattern().valueIn(write.documentKey());
    KeyValue position = layout.pattern().position(key);
    String shard = chunks.ownerAt(position, write.time());
    boolean beforeTracking = layout.since().isAfter(write.time()) && namesOnlyId(write);
    if (beforeTracking && write.collection() == null) {
      // By name alone, the chunks may be those of a copy that moveCollection was still making.
      return onPrimary(write);
    }
    if (beforeTracking && shard == null) {
      String holder = chunks.soleFirstOwner();
      return holder == null ? onPrimary(write) : new Route.Unsharded(holder);
    }
    if (shard == null) {
      shard = chunks.oldestOwner(position);
    }
    if (shard == null) {
      return new Route.Unrouted();
    }
    return layout.sharded()
        ? new Route.ByKey(shard, layout, key, position)
        : new Route.Unsharded(shard);
  }

  private Route untracked(FeedRecord.Write write) {
    Optional<UUID> uuid = Optional.ofNullable(write.collection());
    if (write.time().isAfter(catalog.completeAsOf())) {
      boolean stillUnsharded =
          namesOnlyId(write) && uuid.equals(knownUnsharded.get(write.namespace()));
      return stillUnsharded || !catalog.shapeAt(write.time()).sharded()
          ? onPrimary(write)
          : new Route.Unrouted();
    }
    if (!namesOnlyId(write) && catalog.layoutAt(write.namespace(), write.time()) != null) {
      // A sharded predecessor of this collection that the catalog never saw.
      return new Route.Unrouted();
    }
    if (knownUnsharded.size() > Limits.COLLECTIONS) {
      knownUnsharded.clear();
    }
    knownUnsharded.put(write.namespace(), uuid);
    return onPrimary(write);
  }

  private Route onPrimary(FeedRecord.Write write) {
    String primary = catalog.primaryAt(write.namespace(), write.time());
    return primary == null ? new Route.Unrouted() : new Route.Unsharded(primary);
  }

  private static boolean namesOnlyId(FeedRecord.Write write) {
    return write.documentKey().size() == 1 && write.documentKey().containsKey("_id");
  }
}
