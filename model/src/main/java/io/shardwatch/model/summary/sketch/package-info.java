/** Bounded, mergeable summaries of a stream of key values. */
@NullMarked
package io.shardwatch.model.summary.sketch;

import org.jspecify.annotations.NullMarked;
