/** Speed and memory, as ratios measured side by side on a real broker. */
@NullMarked
package io.shardwatch.benchmarks.speed;

import org.jspecify.annotations.NullMarked;
