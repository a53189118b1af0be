package io.shardwatch.model.trend;

import io.shardwatch.model.key.KeyValue;

/**
 * A moving front of the key space that inserts follow.
 *
 * @param share of the collection's inserts
 * @param prefix the leading values that those inserts share; empty for the collection's own edge
 * @param shard where the latest of them went
 */
public record Edge(Direction direction, double share, KeyValue prefix, String shard) {}
