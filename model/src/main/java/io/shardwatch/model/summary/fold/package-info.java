/** Sums one partition of the feed into summaries of ten-second slices. */
@NullMarked
package io.shardwatch.model.summary.fold;

import org.jspecify.annotations.NullMarked;
