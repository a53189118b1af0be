/** Finds keys that move one way over time. */
@NullMarked
package io.shardwatch.model.facts.trend;

import org.jspecify.annotations.NullMarked;
