package io.shardwatch.model.review;

import io.shardwatch.model.key.KeyValue;
import io.shardwatch.model.routing.Route;
import java.util.Set;

/** Which shards hold which keys. */
interface Placement {

  /** The owners of the positions from one to the other, both included. */
  Set<String> shardsIn(KeyValue from, KeyValue to);

  default String shardAt(KeyValue position) {
    return shardsIn(position, position).stream().findFirst().orElse(Route.NOWHERE);
  }
}
