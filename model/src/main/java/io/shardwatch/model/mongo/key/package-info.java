/** Shard key values: how MongoDB orders, hashes and extracts them. */
@NullMarked
package io.shardwatch.model.mongo.key;

import org.jspecify.annotations.NullMarked;
