package io.shardwatch.model.mongo.routing;

import io.shardwatch.model.mongo.key.KeyValue;

/** Where a write went. */
public sealed interface Route {
  /** Stands for the shard of a write that could not be placed. No shard has an empty name. */
  String NOWHERE = "";

  String shard();

  /**
   * @param key the raw key value
   * @param position the key after hashing
   */
  record ByKey(String shard, CatalogEntry.Layout layout, KeyValue key, KeyValue position)
      implements Route {}

  record Unsharded(String shard) implements Route {}

  record Unrouted() implements Route {
    @Override
    public String shard() {
      return NOWHERE;
    }
  }
}
