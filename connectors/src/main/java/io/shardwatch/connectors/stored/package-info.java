/**
 * Reads what collections hold: their indexes, sizes, sampled queries and a sample of their
 * documents. It also polls their counters of operations. Nothing here runs on the thread that polls
 * the routing table. Times named {@code now} are seconds on a clock that never goes back.
 */
@NullMarked
package io.shardwatch.connectors.stored;

import org.jspecify.annotations.NullMarked;
