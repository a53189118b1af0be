/** How the model keeps state without knowing where: on the heap, or in a Streams store. */
@NullMarked
package io.shardwatch.model.state;

import org.jspecify.annotations.NullMarked;
