/** Each shard's load history, and the trends in it. */
@NullMarked
package io.shardwatch.model.rules.forecast;

import org.jspecify.annotations.NullMarked;
