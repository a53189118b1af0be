/** Plays random histories, and holds the monitor's public JSON to what really happened. */
@NullMarked
package io.shardwatch.benchmarks.referee;

import org.jspecify.annotations.NullMarked;
