/**
 * Keeps the windows, and wires rules, diagnosis and plans together for Streams, replays and reviews
 * alike.
 */
@NullMarked
package io.shardwatch.model.engine;

import org.jspecify.annotations.NullMarked;
