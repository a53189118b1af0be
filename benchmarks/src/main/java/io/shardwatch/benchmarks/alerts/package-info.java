/** Measures how early and how truly shardwatch warns, on simulated workloads. */
@NullMarked
package io.shardwatch.benchmarks.alerts;

import org.jspecify.annotations.NullMarked;
