/** Seeded, simulated workloads, described by small scenario files. */
@NullMarked
package io.shardwatch.simulation;

import org.jspecify.annotations.NullMarked;
