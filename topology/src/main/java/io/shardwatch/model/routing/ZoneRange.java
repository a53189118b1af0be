package io.shardwatch.model.routing;

/** Keys that may live only on the shards of one zone. */
public record ZoneRange(String zone, KeyRange range) {}
