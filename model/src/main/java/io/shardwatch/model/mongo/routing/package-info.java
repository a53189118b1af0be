/** Which shard owned a key at a given time. */
@NullMarked
package io.shardwatch.model.mongo.routing;

import org.jspecify.annotations.NullMarked;
