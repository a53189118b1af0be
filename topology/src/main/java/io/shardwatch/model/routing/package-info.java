/** Which shard owned a key at a given time. */
@NullMarked
package io.shardwatch.model.routing;

import org.jspecify.annotations.NullMarked;
