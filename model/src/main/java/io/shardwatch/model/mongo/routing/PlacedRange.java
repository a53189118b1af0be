package io.shardwatch.model.mongo.routing;

/** A range of keys, and the shard that holds it or should. */
public record PlacedRange(KeyRange range, String shard) {}
