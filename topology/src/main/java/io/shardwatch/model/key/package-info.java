/** Shard key values: how MongoDB orders, hashes and extracts them. */
@NullMarked
package io.shardwatch.model.key;

import org.jspecify.annotations.NullMarked;
