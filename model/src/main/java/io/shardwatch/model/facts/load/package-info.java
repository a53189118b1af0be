/** Each kind of load by shard, and what is usual among a shard's peers. */
@NullMarked
package io.shardwatch.model.facts.load;

import org.jspecify.annotations.NullMarked;
