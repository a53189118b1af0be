/** A running monitor: the topology, and what it shows. */
@NullMarked
package io.shardwatch.app.monitor;

import org.jspecify.annotations.NullMarked;
