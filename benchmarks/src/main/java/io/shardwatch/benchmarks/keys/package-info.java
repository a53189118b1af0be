/** Scores the review's key on random collections, against an oracle that tries every key. */
@NullMarked
package io.shardwatch.benchmarks.keys;

import org.jspecify.annotations.NullMarked;
