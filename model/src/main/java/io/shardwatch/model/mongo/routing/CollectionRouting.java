package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.ClusterTime;
import io.shardwatch.model.mongo.key.KeyPattern;
import org.jspecify.annotations.Nullable;

/**
 * A collection's shard key and ranges at one time, and the cluster that holds them.
 *
 * @param layout null where the config servers do not track it
 * @param lastMove when a range of it last came to a shard
 * @param now in epoch seconds of event time
 */
public record CollectionRouting(
    ClusterShape shape,
    CatalogEntry.@Nullable Layout layout,
    Placement placement,
    ClusterTime lastMove,
    Resources resources,
    long now) {
  public static CollectionRouting of(
      String namespace, Catalog catalog, ClusterTime time, long now) {
    return new CollectionRouting(
        catalog.shapeAt(time),
        catalog.layoutAt(namespace, time),
        catalog.placementOf(namespace, time),
        catalog.lastMoveOf(namespace, time),
        catalog.resources(),
        now);
  }

  /** Null for a collection that is not sharded. */
  public @Nullable KeyPattern key() {
    return layout == null || !layout.sharded() ? null : layout.pattern();
  }

  public Storage storage() {
    return layout == null ? Storage.DEFAULT : layout.storage();
  }

  /** On the first shard of a cluster that does not exist yet. */
  public static CollectionRouting imagined(ClusterShape shape) {
    return new CollectionRouting(
        shape,
        null,
        Placement.allOn(shape.shards().get(0).id()),
        ClusterTime.BEGINNING,
        Resources.UNKNOWN,
        0);
  }

  public CollectionRouting onVersion(String version) {
    return new CollectionRouting(
        shape.onVersion(version), layout, placement, lastMove, resources, now);
  }
}
