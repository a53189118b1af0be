/** Sums one partition of the feed into summaries of ten-second slices. */
@NullMarked
package io.shardwatch.model.fold;

import org.jspecify.annotations.NullMarked;
