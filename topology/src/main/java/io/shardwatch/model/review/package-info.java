/** The resharding review: which key would suit a collection's real traffic, and at what cost. */
@NullMarked
package io.shardwatch.model.review;

import org.jspecify.annotations.NullMarked;
