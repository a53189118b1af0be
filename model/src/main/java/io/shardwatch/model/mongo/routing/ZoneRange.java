package io.shardwatch.model.mongo.routing;

/** Keys that may live only on the shards of one zone. */
public record ZoneRange(String zone, KeyRange range) {
  /** The zones that plans create start with this, and end with their one shard's name. */
  public static final String PIN_PREFIX = "shardwatch-";

  public static boolean isPin(String zone) {
    return zone.startsWith(PIN_PREFIX);
  }
}
