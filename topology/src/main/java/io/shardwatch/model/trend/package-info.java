/** Finds keys that move one way over time. */
@NullMarked
package io.shardwatch.model.trend;

import org.jspecify.annotations.NullMarked;
