package io.shardwatch.model.facts.evidence;

import io.shardwatch.model.mongo.key.KeyValue;

/** A place in the key space, and the writes or bytes that fall there. */
public record Weighted(KeyValue position, double weight) {}
