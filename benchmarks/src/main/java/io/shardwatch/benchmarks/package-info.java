/** The benchmarks' entry point. */
@NullMarked
package io.shardwatch.benchmarks;

import org.jspecify.annotations.NullMarked;
