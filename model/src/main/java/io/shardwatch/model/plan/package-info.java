/** Turns the cluster's state and all its problems into one plan for each collection. */
@NullMarked
package io.shardwatch.model.plan;

import org.jspecify.annotations.NullMarked;
