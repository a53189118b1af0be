/** The configurations of the two source connectors that feed shardwatch. */
@NullMarked
package io.shardwatch.connectors;

import org.jspecify.annotations.NullMarked;
