/** Tries shard keys on a collection's evidence, and chooses among them. */
@NullMarked
package io.shardwatch.model.keys;

import org.jspecify.annotations.NullMarked;
