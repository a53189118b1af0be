/** Finds the pattern in a shard's hot spells. */
@NullMarked
package io.shardwatch.model.rules.recurrence;

import org.jspecify.annotations.NullMarked;
