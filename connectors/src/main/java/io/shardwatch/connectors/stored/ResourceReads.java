package io.shardwatch.connectors.stored;

import io.shardwatch.model.mongo.routing.Resources;
import java.util.Map;
import java.util.OptionalLong;

/** The reads of a cluster's resources. Each may throw a {@code MongoException}. */
interface ResourceReads {
  /** The epoch second by the clock of mongos; empty on a plain replica set. */
  OptionalLong now();

  Map<String, Resources.Disk> disks();

  /** Whether no shard's oplog has lost an entry from this second on. Only a yes costs anything. */
  boolean oplogsReach(long second);

  Resources.History history(long now);
}
