/** Which shards and key values the sampled queries ask for. */
@NullMarked
package io.shardwatch.model.facts.reads;

import org.jspecify.annotations.NullMarked;
