package io.shardwatch.model.mongo.routing;

import org.jspecify.annotations.Nullable;

/** Keys that may live only on the shards of one zone. */
public record ZoneRange(String zone, KeyRange range) {
  /** The zones that plans create start with this, and end with their one shard's name. */
  public static final String PIN_PREFIX = "shardwatch-";

  /** Null for a pin, which is no zone in the eyes of the hot line. */
  public static @Nullable String unlessPin(@Nullable String zone) {
    return zone == null || isPin(zone) ? null : zone;
  }

  public static boolean isPin(String zone) {
    return zone.startsWith(PIN_PREFIX);
  }
}
