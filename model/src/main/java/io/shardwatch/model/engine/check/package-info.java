/** Judges a cluster on one look: what it stores, and a short stretch of its writes. */
@NullMarked
package io.shardwatch.model.engine.check;

import org.jspecify.annotations.NullMarked;
